# Library: PyTorch 2.14.1
# Request: `gather` or `scatter` of a NaN in `float16` or `bfloat16`
# Gives: a NaN with other bits
# Right: the same bits, as for every other type
# Kind: bits, everyday
# Upstream: none found
import torch

bits = torch.tensor([[0x7C2D]], dtype=torch.int16)
gathered = bits.view(torch.float16).gather(1, torch.tensor([[0]]))
assert torch.equal(gathered.view(torch.int16), bits)
