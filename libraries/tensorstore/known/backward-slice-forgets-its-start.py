# Library: TensorStore 0.1.87
# Request: `t[1::-1].read()` of a zarr3 array `[1, 2, 3, 4]`
# Gives: `[4, 3, 2, 1]`
# Right: `[2, 1]`
# Kind: silent, everyday
# Upstream: none found
import numpy as np
import tensorstore as ts

spec = {"driver": "zarr3", "kvstore": "memory://"}
t = ts.open(spec, create=True, dtype=ts.int64, shape=[4]).result()
t.write(np.array([1, 2, 3, 4])).result()
cells = t[1::-1].read().result()
assert cells.tolist() == [2, 1], cells
