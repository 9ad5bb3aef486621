# Library: PyTorch 2.10.0
# Request: `u = t.roll(0, 0); u[0].copy_(zeros(()))`, under `compile(dynamic=True)`
# Gives: `CppCompileError`: the kernel checks the bounds of an index before it declares it
# Right: the tensor with its first cell changed, as without `compile`
# Kind: refusal, everyday
# Upstream: mended by 2.14.1, https://github.com/pytorch/pytorch/pull/180212

import torch


def function(t):
    rolled = t.roll(0, 0)
    rolled[0].copy_(torch.full((), 0.0))
    return rolled


t = torch.tensor([1.0, 2.0])
assert torch.equal(torch.compile(function, dynamic=True)(t), function(t))
