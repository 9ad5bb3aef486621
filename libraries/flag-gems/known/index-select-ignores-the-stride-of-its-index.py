# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `index_select(x, 0, pairs[:, 0])`
# Gives: rows of the wrong indices
# Right: the rows that the index names
# Kind: silent, everyday
# Upstream: none found

# The input is made contiguous and the index is not, but the kernel reads both as if they were.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The interpreter misreads the `and` in the kernel's mask, which does no harm at a width of 4.
x = torch.arange(16.0).view(4, 4)
index = torch.tensor([[0, 1], [2, 3]])[:, 0]
result = operator("index_select")(x, 0, index)
assert torch.equal(result, x.index_select(0, index)), result
