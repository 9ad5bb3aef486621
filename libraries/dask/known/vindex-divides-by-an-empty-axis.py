# Library: dask 2026.11.0
# Request: `ones(0).vindex[zeros(0, int)]`
# Gives: ZeroDivisionError
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

assert da.ones(0).vindex[np.zeros(0, int)].compute().shape == (0,)
