# Library: tinygrad 0.14.0
# Request: `t[i, j]` of booleans, where `i` and `j` are tensors
# Gives: the type `weakint`
# Right: the type `bool`, as with one index
# Kind: type, everyday
# Upstream: none found

from tinygrad import Tensor, dtypes

t, index = Tensor([[True]], device="PYTHON"), Tensor([0], device="PYTHON")
assert t[index, index].dtype == dtypes.bool, t[index, index].dtype
