# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `select_scatter(x.T, src, 0, 0)`
# Gives: the cells in the wrong order
# Right: `x.T` with its first row replaced
# Kind: silent, everyday
# Upstream: none found

# The result is given the input's strides, but the kernel fills it as if it were contiguous.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x, src = torch.arange(6.0).view(2, 3).T, torch.tensor([10.0, 20.0])
result = operator("select_scatter")(x, src, 0, 0)
assert torch.equal(result, x.select_scatter(src, 0, 0)), result
