# Library: dask 2026.11.0
# Request: `arange(2)[[0, 1], None]`
# Gives: AttributeError: 'Alias' object has no attribute 'args'
# Right: [[0], [1]]
# Kind: refusal, everyday
# Upstream: none found

import dask.array as da

assert da.arange(2)[[0, 1], None].compute().tolist() == [[0], [1]]
