# Library: PyTorch 2.10.0
# Request: compiled `x.gather(2, index)` of a channels-last `[1, 2, 2, 2]`, with a constant index
# Gives: `CppCompileError`: the kernel transposes a tile by an index before it declares it
# Right: the gathered cells, as without `compile`
# Kind: refusal, everyday
# Upstream: mended by 2.14.1, https://github.com/pytorch/pytorch/issues/193581

import torch
import torch._inductor.config

# The defect is in vector code, which conda-forge's build turns off as its probe does not load.
torch._inductor.config.cpp.vec_isa_ok = True


def function(x):
    return x.gather(2, torch.tensor([0, 0, 0, 0]).reshape(1, 2, 1, 2))


x = torch.rand(1, 2, 2, 2).contiguous(memory_format=torch.channels_last)
assert torch.equal(torch.compile(function)(x), function(x))
