# Library: PyTorch 2.14.1
# Request: `arange(5)[1 :: 2**63 - 1]`
# Gives: an empty tensor
# Right: `[1]`, as in NumPy
# Kind: silent, extreme
# Upstream: reported, https://github.com/pytorch/pytorch/issues/147071

# The start is in range, so it is taken whatever the step. The report is of a crash with this step
# under `torch.compile`, and takes the empty eager result as correct.
# https://github.com/pytorch/pytorch/pull/147433 traces that crash to an overflow in the length,
# `(len + step - 1) // step`. PyTorch 2.11.0 with CUDA 13.0 on an H100 has it too.

import torch

assert torch.arange(5)[1 :: 2**63 - 1].tolist() == [1]
