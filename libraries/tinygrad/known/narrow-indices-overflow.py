# Library: tinygrad 0.14.0
# Request: `t[i, j]` of a `[20, 20]`, where `i` and `j` are the `uint8` tensors [13] and [1]
# Gives: cell 5, since 13 * 20 is worked out in 8 bits
# Right: cell 261
# Kind: silent, everyday
# Upstream: none found; its twin for one index is https://github.com/tinygrad/tinygrad/pull/17787

from tinygrad import Tensor, dtypes

t = Tensor(list(range(400)), device="PYTHON").reshape(20, 20)
i, j = (Tensor([k], device="PYTHON", dtype=dtypes.uint8) for k in (13, 1))
assert t[i, j].tolist() == [261], t[i, j].tolist()
