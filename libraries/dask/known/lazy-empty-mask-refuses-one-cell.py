# Library: dask 2026.11.0
# Request: `a[mask, :] = ones((1, 2))` of a [0, 2], where `mask` is a dask array
# Gives: ValueError: shape mismatch
# Right: nothing is changed
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

a = da.zeros((0, 2))
a[da.zeros(0, dtype=bool), :] = np.ones((1, 2))
assert a.compute().shape == (0, 2)
