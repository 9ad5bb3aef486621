# Library: PyTorch 2.10.0
# Request: compiled `y = x.gather(1, index); y[::3, ::4, ::3] = source`, with a constant index
# Gives: `CppCompileError`: the bounds check makes a `VecMask` from one number
# Right: the tensor with those cells replaced, as without `compile`
# Kind: refusal, everyday
# Upstream: mended by 2.14.1

import torch
import torch._inductor.config

# The defect is in vector code, which conda-forge's build turns off as its probe does not load.
torch._inductor.config.cpp.vec_isa_ok = True


def function(x, source):
    y = x.gather(1, torch.tensor([0] * 16).reshape(2, 1, 1, 2, 4))
    y[::3, ::4, ::3] = source
    return y


x, source = torch.rand(2, 1, 1, 2, 4), torch.rand(1, 1, 1, 2, 4)
assert torch.equal(torch.compile(function)(x, source), function(x, source))
