# Library: PyTorch 2.10.0
# Request: compiled `y = x.permute(0, 2, 1).clone()`, `y[all_false] = v`, then a write to `x`
# Gives: the write shows in `y`
# Right: `y` keeps its cells, as without `compile`
# Kind: silent, edge
# Upstream: mended by 2.14.1

import torch


def function(x: torch.Tensor, nothing: torch.Tensor) -> torch.Tensor:
    view = x.permute(0, 2, 1)
    y = view.clone()
    y[:0, [False, False]] = nothing
    view[0, 0, 0] = 0
    return y


got = torch.compile(function)(torch.ones(1, 3, 2), torch.ones(0, 0, 3))
assert got.all(), got
