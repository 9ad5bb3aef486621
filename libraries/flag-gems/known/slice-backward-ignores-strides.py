# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `slice_backward(grad.T, [4, 2], 0, 0, 3, 1)`
# Gives: the gradient's cells in the wrong order
# Right: `grad.T` in the first three rows
# Kind: silent, everyday
# Upstream: none found

# The kernel reads the gradient as if it were contiguous. Autograd passes a transposed one after a
# transpose, and an expanded one after a sum, which is then read past its end.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

request = torch.arange(6.0).view(2, 3).T, [4, 2], 0, 0, 3, 1
result = operator("slice_backward")(*request)
assert torch.equal(result, torch.ops.aten.slice_backward(*request)), result
