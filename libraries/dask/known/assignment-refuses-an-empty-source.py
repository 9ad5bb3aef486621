# Library: dask 2026.11.0
# Request: `a[...] = zeros((0, 2)) of a [0, 2]`
# Gives: ValueError: shape mismatch, between (0, 2) and (0, 2)
# Right: nothing is changed
# Kind: refusal, edge
# Upstream: reported, https://github.com/dask/dask/issues/11800

import dask.array as da
import numpy as np

a = da.zeros((0, 2))
a[...] = np.zeros((0, 2))
assert a.compute().shape == (0, 2)
