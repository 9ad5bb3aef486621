# Library: PyTorch 2.14.1
# Request: `t[mask] = one_signalling_nan`
# Gives: a quiet NaN, 0x7fc00001 for 0x7f800001
# Right: the same bits, as when the source has two cells
# Kind: bits, everyday
# Upstream: none found

import torch

source = torch.tensor([0x7F800001], dtype=torch.int32).view(torch.float32)
t = torch.zeros(1)
t[torch.tensor([True])] = source
assert t.view(torch.int32).item() == 0x7F800001
