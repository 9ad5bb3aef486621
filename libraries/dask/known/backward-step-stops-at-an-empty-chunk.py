# Library: dask 2026.11.0
# Request: `v[::-1] of [1, 2] with chunks (1, 0, 1)`
# Gives: an empty array
# Right: [2, 1]
# Kind: silent, edge
# Upstream: none found

import dask.array as da
import numpy as np

v = da.from_array(np.array([1, 2]), chunks=((1, 0, 1),))
assert v[::-1].compute().tolist() == [2, 1]
