# Library: dask 2026.11.0
# Request: `ones(3).vindex[zeros((2, 0), int)]`
# Gives: ValueError: zero-size array to reduction operation maximum
# Right: the shape [2, 0]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

assert da.ones(3).vindex[np.zeros((2, 0), int)].compute().shape == (2, 0)
