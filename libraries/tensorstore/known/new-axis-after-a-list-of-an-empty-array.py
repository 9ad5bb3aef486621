# Library: TensorStore 0.1.87
# Request: `t[ts.d[0][[2, 0]]][ts.d[0][None]]` of a zarr3 array of shape `[3, 0]`
# Gives: a segmentation fault
# Right: a view of shape `[1, 2, 0]`
# Kind: crash, edge
# Upstream: none found
import tensorstore as ts

spec = {"driver": "zarr3", "kvstore": "memory://"}
t = ts.open(spec, create=True, dtype=ts.int64, shape=[3, 0]).result()
assert t[ts.d[0][[2, 0]]][ts.d[0][None]].shape == (1, 2, 0)
