# Library: dask 2026.11.0
# Request: `a.vindex[np.array(0), [0]]`
# Gives: TypeError: object of type 'numpy.int64' has no len()
# Right: the one cell
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

assert da.ones((1, 1)).vindex[np.array(0), [0]].compute().shape == (1,)
