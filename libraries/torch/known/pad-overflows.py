# Library: PyTorch 2.14.1
# Request: `pad(zeros(1, 1, 3), [2**63 - 1] * 2, "replicate")`
# Gives: a wrong shape, or SIGSEGV
# Right: a refusal
# Kind: acceptance, extreme
# Upstream: reported, https://github.com/pytorch/pytorch/issues/169741

# The padded length wraps to a small number.

import torch

try:
    result = torch.nn.functional.pad(torch.zeros(1, 1, 3), [2**63 - 1] * 2, "replicate")
except RuntimeError:
    pass
else:
    raise AssertionError(result.shape)
