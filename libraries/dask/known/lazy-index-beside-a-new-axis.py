# Library: dask 2026.11.0
# Request: `arange(2)[index, None]`, where `index` is a dask array
# Gives: an AssertionError
# Right: the shape [1, 1]
# Kind: refusal, everyday
# Upstream: none found

import dask.array as da

assert da.arange(2)[da.arange(1), None].compute().tolist() == [[0]]
