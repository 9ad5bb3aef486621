# Library: dask 2026.11.0
# Request: `a[0, ::-1] = [1, 2]`
# Gives: IndexError: tuple index out of range
# Right: the first row is [2, 1]
# Kind: refusal, everyday
# Upstream: none found

import dask.array as da
import numpy as np

a = da.zeros((1, 2))
a[0, ::-1] = np.array([1, 2])
assert a.compute().tolist() == [[2, 1]]
