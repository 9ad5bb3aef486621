# Library: dask 2026.11.0
# Request: `a[0, ::-1, :] = [[1, 2], [3, 4]]`
# Gives: [[2, 1], [4, 3]], and an IndexError or a TypeError for a[0, ::-1] or a[0, [0, 1]]
# Right: [[3, 4], [1, 2]]
# Kind: silent, everyday
# Upstream: none found

import dask.array as da
import numpy as np

a = da.zeros((1, 2, 2))
a[0, ::-1, :] = np.array([[1, 2], [3, 4]])
assert a.compute().tolist() == [[[3, 4], [1, 2]]]
a = da.zeros((1, 2))
a[0, [1, 0]] = np.array([1, 2])
assert a.compute().tolist() == [[2, 1]]
a = da.zeros((1, 2))
a[0, ::-1] = np.array([1, 2])
assert a.compute().tolist() == [[2, 1]]
