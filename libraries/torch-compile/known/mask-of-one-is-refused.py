# Library: PyTorch 2.14.1
# Request: `compile(lambda t: t[:, [True]])(ones(3, 1))`, with a mask of one item
# Gives: `InductorError`, on a `DynamicOutputShapeException` in `aten.nonzero`
# Right: the one column, as without `compile`
# Kind: refusal, everyday
# Upstream: none found

import torch


def function(t):
    return t[:, [True]]


t = torch.ones(3, 1)
assert torch.equal(torch.compile(function)(t), function(t))
