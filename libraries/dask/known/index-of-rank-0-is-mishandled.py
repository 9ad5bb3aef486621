# Library: dask 2026.11.0
# Request: `a[[1], np.array(0)]` of a [2, 2]
# Gives: the whole row, and an AssertionError for `a[np.array(0)]`
# Right: the one cell
# Kind: silent, edge
# Upstream: the refusal is reported, https://github.com/dask/dask/issues/3406

import dask.array as da
import numpy as np

assert da.ones((2, 2))[[1], np.array(0)].compute().shape == (1,)
