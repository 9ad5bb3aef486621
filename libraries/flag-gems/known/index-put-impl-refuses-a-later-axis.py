# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `_index_put_impl_(x, [None, columns], values)`
# Gives: a RuntimeError about shapes, or an IndexError
# Right: the values in those columns
# Kind: refusal, everyday
# Upstream: none found

# It drops each `None` from the indices and, unlike `index_put_`, does not move the axes to match.
# PyTorch calls it for the gradient of `x[:, columns]`. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x, columns, values = torch.zeros(3, 3), torch.tensor([0, 2]), torch.ones(3, 2)
right = torch.ops.aten._index_put_impl_(x.clone(), [None, columns], values)
try:
    operator("_index_put_impl_", "ops.index_put")(x, [None, columns], values)
except (RuntimeError, IndexError) as error:
    raise AssertionError("it refused") from error
assert torch.equal(x, right), x
