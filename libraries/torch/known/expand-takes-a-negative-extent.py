# Library: PyTorch 2.14.1
# Request: `zeros(1, 1).expand(0, -2)`
# Gives: the shape `[0, -2]`
# Right: a refusal
# Kind: acceptance, invalid
# Upstream: reported, https://github.com/pytorch/pytorch/issues/76362

# Only -1 has a meaning in `expand`. `expand(1, -2)` is refused, but as "numel: integer
# multiplication overflow". PyTorch 2.11.0 with CUDA 13.0 on an H100 has it too.

import torch

try:
    result = torch.zeros(1, 1).expand(0, -2)
except RuntimeError:
    pass
else:
    raise AssertionError(result.shape)
