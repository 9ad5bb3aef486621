# Library: PyTorch 2.14.1
# Request: `zeros(2)[1 :: 2**63 - 1].narrow(0, 1, 0)`
# Gives: `RuntimeError`, on an invalid storage offset
# Right: an empty tensor, as for any other tensor of one cell
# Kind: refusal, extreme
# Upstream: none found

# The slice keeps its unused step as a stride, and the window adds that to the offset of 1. PyTorch
# 2.11.0 with CUDA 13.0 on an H100 has it too.

import torch

assert torch.zeros(2)[1 :: 2**63 - 1].narrow(0, 1, 0).shape == (0,)
