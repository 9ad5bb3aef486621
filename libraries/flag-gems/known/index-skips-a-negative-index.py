# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `index(x, [tensor([-1])])`, which is `x[[-1]]`
# Gives: uninitialised memory
# Right: the last row
# Kind: silent, everyday
# Upstream: none found

# The kernel masks out an index below zero where it should add the extent, so that part of the
# result is never written. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x = torch.arange(1.0, 13.0).view(3, 4)
rows = torch.tensor([-1])
result = operator("index")(x, [rows])
assert torch.equal(result, x[rows]), result
