# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `index_put(x, [tensor([-1])], values)`, as in `x[[-1]] = values`
# Gives: `x` as it was
# Right: the values in the last row
# Kind: silent, everyday
# Upstream: none found

# The kernel masks out an index below zero where it should add the extent. `index_put_` and
# `_index_put_impl_` use the same kernel. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x, rows, values = torch.zeros(3, 2), torch.tensor([-1]), torch.ones(1, 2)
result = operator("index_put")(x, [rows], values)
assert torch.equal(result, x.index_put([rows], values)), result
