# Library: TensorStore 0.1.87
# Request: `t.vindex[[[0]], np.zeros((1, 0), int)].write(nothing)` on a zarr3 array `[[7]]`
# Gives: the stored cell is replaced by uninitialised memory
# Right: no change, since the index picks no cell
# Kind: silent, edge
# Upstream: none found
import numpy as np
import tensorstore as ts

spec = {"driver": "zarr3", "kvstore": "memory://"}
t = ts.open(spec, create=True, dtype=ts.int64, shape=[1, 1]).result()
t.write(7).result()
nothing = np.zeros((1, 0), int)
t.vindex[np.array([[0]]), nothing].write(nothing).result()
assert t.read().result() == 7, t.read().result()
