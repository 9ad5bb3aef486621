# Library: PyTorch 2.14.1
# Request: compiled `y = x.scatter(0, index, x); y[mask] = value`, where `value` has one cell
# Gives: `y` as the scatter left it: the assignment is lost
# Right: `value` in the masked cells, as without `compile`
# Kind: silent, everyday
# Upstream: none found

import torch


def function(x, index, mask, value):
    y = x.scatter(0, index, x)
    y[mask] = value
    return y


x, index = torch.tensor([1.0, 2.0, 3.0]), torch.tensor([2, 0, 1])
inputs = x, index, torch.tensor([True, False, True]), torch.tensor([9.0])
got = torch.compile(function)(*inputs)
assert torch.equal(got, function(*inputs)), got
