# Library: TensorStore 0.1.87
# Request: `ts.concat([t, t], 0)[np.array([], int)].read()` where `t` is empty
# Gives: ValueError, "Cell with origin={0} missing layer mapping"
# Right: an empty array
# Kind: refusal, edge
# Upstream: none found
import numpy as np
import tensorstore as ts

spec = {"driver": "zarr3", "kvstore": "memory://"}
t = ts.open(spec, create=True, dtype=ts.int64, shape=[0]).result()
assert ts.concat([t, t], 0)[np.array([], int)].read().result().shape == (0,)
