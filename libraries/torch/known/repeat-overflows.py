# Library: PyTorch 2.10.0
# Request: `zeros(3).repeat_interleave(tensor([2**63 - 2, 5, 2**63 - 2]))`
# Gives: SIGSEGV
# Right: a refusal
# Kind: crash, extreme
# Upstream: mended by 2.14.1, https://github.com/pytorch/pytorch/issues/157097

# The sum of the counts wraps to a small length.

import torch

try:
    result = torch.zeros(3).repeat_interleave(torch.tensor([2**63 - 2, 5, 2**63 - 2]))
except RuntimeError:
    pass
else:
    raise AssertionError(result.shape)
