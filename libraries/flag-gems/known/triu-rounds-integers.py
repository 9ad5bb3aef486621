# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `triu(tensor([[2**24 + 1]]))`
# Gives: 16777216
# Right: 16777217
# Kind: silent, edge
# Upstream: none found

# `tl.where(keep, x, 0.0)` turns integers into 32-bit floats. `triu_` uses the same kernels.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x = torch.tensor([[2**24 + 1]])
result = operator("triu")(x)
assert torch.equal(result, x.triu()), result
