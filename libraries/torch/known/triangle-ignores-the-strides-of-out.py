# Library: PyTorch 2.14.1
# Request: `tril` or `triu` of a `[2, 2, 1, 2]`, with an `out=` that is channels-last
# Gives: misplaced cells; other layouts of the batch axes are overrun, which corrupts the heap
# Right: the cells that it gives without `out=`
# Kind: silent, everyday
# Upstream: none found

import torch

t = torch.arange(1.0, 9.0).reshape(2, 2, 1, 2)
out = torch.zeros(2, 2, 1, 2).contiguous(memory_format=torch.channels_last)
torch.tril(t, out=out)
assert torch.equal(out, torch.tril(t)), out
