# Library: PyTorch 2.14.1
# Request: `zeros(8).tile([2**61 + 1])`
# Gives: the shape `[8]`
# Right: a refusal
# Kind: acceptance, extreme
# Upstream: none found

# The product is taken modulo 2^64, so a huge negative count can pass too.

import torch

try:
    result = torch.zeros(8).tile([2**61 + 1])
except RuntimeError:
    pass
else:
    raise AssertionError(result.shape)
