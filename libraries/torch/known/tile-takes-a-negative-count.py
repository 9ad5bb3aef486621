# Library: PyTorch 2.14.1
# Request: `zeros(0).tile([-1])`
# Gives: an empty tensor
# Right: a refusal, as for a tensor that has cells
# Kind: acceptance, invalid
# Upstream: none found

import torch

try:
    result = torch.zeros(0).tile([-1])
except RuntimeError:
    pass
else:
    raise AssertionError(result.shape)
