# Library: dask 2026.11.0
# Request: `concatenate([concatenate([a, a], 1), a])` of a [0, 0]
# Gives: ValueError: could not convert string to float, when it is computed
# Right: the shape [0, 0]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da
import numpy as np

a = da.from_array(np.zeros((0, 0)), chunks=1)
assert da.concatenate([da.concatenate([a, a], 1), a]).compute().shape == (0, 0)
