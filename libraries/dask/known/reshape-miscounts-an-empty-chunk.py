# Library: dask 2026.11.0
# Request: `a.reshape(6) of a [3, 2] with chunks ((2, 0, 1), 2)`
# Gives: ValueError: cannot reshape array of size 0 into shape (2,), when it is computed
# Right: the six cells
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

a = da.from_array(np.arange(6).reshape(3, 2), chunks=((2, 0, 1), 2))
assert a.reshape(6).compute().tolist() == list(range(6))
