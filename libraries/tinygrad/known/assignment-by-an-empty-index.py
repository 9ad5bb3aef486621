# Library: tinygrad 0.14.0
# Request: `t[no_indices] = empty`
# Gives: ValueError: size mismatch
# Right: `t` is as it was
# Kind: refusal, edge
# Upstream: none found

from tinygrad import Tensor, dtypes

t = Tensor([1.0], device="PYTHON")
t[Tensor([], device="PYTHON", dtype=dtypes.int32)] = Tensor([], device="PYTHON")
assert t.tolist() == [1], t.tolist()
