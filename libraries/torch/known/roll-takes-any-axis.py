# Library: PyTorch 2.14.1
# Request: `zeros(0).roll(0, 1)`
# Gives: an empty tensor
# Right: a refusal of the axis, as for a tensor that has cells
# Kind: acceptance, invalid
# Upstream: none found

import torch

try:
    result = torch.zeros(0).roll(0, 1)
except (IndexError, RuntimeError):
    pass
else:
    raise AssertionError(result.shape)
