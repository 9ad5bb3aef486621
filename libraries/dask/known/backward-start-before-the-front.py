# Library: dask 2026.11.0
# Request: `arange(2)[-3::-1]`
# Gives: [1, 0]
# Right: an empty array
# Kind: silent, edge
# Upstream: reported, https://github.com/dask/dask/issues/10555

import dask.array as da

assert da.arange(2)[-3::-1].compute().tolist() == []
