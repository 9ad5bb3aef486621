# Library: TensorStore 0.1.87
# Request: `t[[[0], [1]], [[0, 1]], [[0, 1], [1, 0]]].read()` of a chunked `[2, 2, 2]`
# Gives: a segmentation fault
# Right: the four cells, as in NumPy
# Kind: crash, everyday
# Upstream: none found
import numpy as np
import tensorstore as ts

x = np.arange(8).reshape(2, 2, 2)
spec = {"driver": "zarr3", "kvstore": "memory://"}
t = ts.open(spec, create=True, dtype=x.dtype, shape=x.shape).result()
t.write(x).result()
index = np.array([[0], [1]]), np.array([[0, 1]]), np.array([[0, 1], [1, 0]])
assert np.array_equal(t[index].read().result(), x[index])
