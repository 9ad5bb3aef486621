# Library: dask 2026.11.0
# Request: `zeros((2, 0), chunks=1).reshape(0)`
# Gives: TypeError: reduce() of empty iterable with no initial value
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: reported, https://github.com/dask/dask/issues/2561

import dask.array as da

assert da.zeros((2, 0), chunks=1).reshape(0).compute().shape == (0,)
