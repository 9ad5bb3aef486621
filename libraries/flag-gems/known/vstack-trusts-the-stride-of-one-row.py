# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `vstack([column.T, other])`, where the first has one row
# Gives: some of the cells, and uninitialised memory
# Right: the rows of both
# Kind: silent, everyday
# Upstream: none found

# The length of a row is taken from the first tensor's `stride(0)`. With one row that stride can be
# anything, and `contiguous()` leaves it so. A larger one writes past the end of the result.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

parts = [torch.tensor([[1.0], [2.0], [3.0]]).T, torch.tensor([[4.0, 5.0, 6.0]])]
result = operator("vstack")(parts)
assert torch.equal(result, torch.vstack(parts)), result
