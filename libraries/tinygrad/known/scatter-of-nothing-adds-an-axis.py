# Library: tinygrad 0.14.0
# Request: `empty.scatter(0, no_indices, empty)`, where each has the shape [0]
# Gives: the shape [0, 0]
# Right: the shape [0]
# Kind: silent, edge
# Upstream: none found

from tinygrad import Tensor, dtypes

empty = Tensor([], device="PYTHON")
got = empty.scatter(0, Tensor([], device="PYTHON", dtype=dtypes.int32), empty).shape
assert got == (0,), got
