# Library: PyTorch 2.14.1
# Request: `zeros(0)[: -(2**62) - 1 : 0]`
# Gives: SystemError, since it warns while an exception is set
# Right: ValueError: slice step cannot be zero
# Kind: refusal, extreme
# Upstream: none found

import contextlib

import torch

with contextlib.suppress(ValueError):
    torch.zeros(0)[: -(2**62) - 1 : 0]
