# Library: PyTorch 2.14.1
# Request: `zeros(0, 4).repeat_interleave(2**61, 0)`
# Gives: `RuntimeError`
# Right: an empty `[0, 4]`
# Kind: refusal, extreme
# Upstream: none found

# A stride on the way overflows.

import torch

assert torch.zeros(0, 4).repeat_interleave(2**61, 0).shape == (0, 4)
