# Library: dask 2026.11.0
# Request: `v[[0]] of [1, 2] with chunks (1, 0, 1)`
# Gives: ValueError: range() arg 3 must not be zero
# Right: [1]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

v = da.from_array(np.array([1, 2]), chunks=((1, 0, 1),))
assert v[[0]].compute().tolist() == [1]
