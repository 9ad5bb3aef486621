# Library: PyTorch 2.14.1
# Request: `t[mask, index]`, under `compile(fullgraph=True)`
# Gives: `InternalTorchDynamoError`, on a `PendingUnbackedSymbolNotFound`
# Right: the cells that it gives without `compile`
# Kind: refusal, everyday
# Upstream: none found

import torch


def function(t, mask, index):
    return t[mask, index]


inputs = torch.tensor([[1.0], [2.0]]), torch.tensor([True, True]), torch.tensor([0, 0])
assert torch.equal(torch.compile(function, fullgraph=True)(*inputs), function(*inputs))
