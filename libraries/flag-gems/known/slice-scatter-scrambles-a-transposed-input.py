# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `slice_scatter(x.T, src, 0, 0, 1)`
# Gives: the cells in the wrong order
# Right: `x.T` with its first row replaced
# Kind: silent, everyday
# Upstream: reported, https://github.com/flagos-ai/FlagGems/pull/6064

# The result is given the input's strides, but the kernel fills it as if it were contiguous.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x, src = torch.arange(6.0).view(2, 3).T, torch.tensor([[10.0, 20.0]])
result = operator("slice_scatter")(x, src, 0, 0, 1)
assert torch.equal(result, x.slice_scatter(src, 0, 0, 1)), result
