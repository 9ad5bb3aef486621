# Library: PyTorch 2.10.0
# Request: `from_dlpack(numpy.arange(3)[::-1])`
# Gives: SIGABRT
# Right: an exception, as `from_numpy` gives
# Kind: crash, everyday
# Upstream: mended by 2.14.1, https://github.com/pytorch/pytorch/issues/188023

import contextlib

import numpy as np
import torch

with contextlib.suppress(RuntimeError):
    torch.from_dlpack(np.arange(3)[::-1])
