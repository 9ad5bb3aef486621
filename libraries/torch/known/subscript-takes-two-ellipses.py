# Library: PyTorch 2.14.1
# Request: `zeros(2)[..., ...]`
# Gives: the tensor
# Right: a refusal, as in NumPy
# Kind: acceptance, invalid
# Upstream: reported, https://github.com/pytorch/pytorch/issues/59787

# Two ellipses are ambiguous. An assignment takes them too.

import torch

try:
    result = torch.zeros(2)[..., ...]
except (IndexError, RuntimeError):
    pass
else:
    raise AssertionError(result.shape)
