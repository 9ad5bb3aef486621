# Library: dask 2026.11.0
# Request: `tile(zeros((0, 0, 6)), (0, 0, 54)), or empty((0, 0, 324))`
# Gives: ZeroDivisionError
# Right: the shape [0, 0, 324]
# Kind: refusal, edge
# Upstream: reported, https://github.com/dask/dask/issues/12537

import dask.array as da

assert da.tile(da.zeros((0, 0, 6)), (0, 0, 54)).compute().shape == (0, 0, 324)
