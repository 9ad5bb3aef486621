# Library: PyTorch 2.14.1
# Request: `zeros(1, 2)[:: 2**62 + 1]`
# Gives: `RuntimeError`, on an int that cannot be represented as a SymInt
# Right: the one row, as in NumPy
# Kind: refusal, extreme
# Upstream: none found

# The number in the message, -9223372036854775806, is the stride, 2, times the step, wrapped to 64
# bits. A result of one row never uses that stride. PyTorch 2.11.0 with CUDA 13.0 on an H100 has it
# too.

import torch

assert torch.zeros(1, 2)[:: 2**62 + 1].shape == (1, 2)
