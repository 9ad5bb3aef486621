# Library: PyTorch 2.14.1
# Request: `zeros(4).split_with_sizes([2**63 - 1, 2**63 - 1, 6])`
# Gives: pieces of 4, 0 and 2 cells
# Right: a refusal
# Kind: acceptance, extreme
# Upstream: none found

# The sum is taken modulo 2^64.

import torch

try:
    result = torch.zeros(4).split_with_sizes([2**63 - 1, 2**63 - 1, 6])
except RuntimeError:
    pass
else:
    raise AssertionError([len(piece) for piece in result])
