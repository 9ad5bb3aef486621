# Library: dask 2026.11.0
# Request: `arange(2)[None, mask]`, where `mask` is a dask array
# Gives: a wrong shape, and an IndexError when it is computed
# Right: the shape [1, 1]
# Kind: refusal, everyday
# Upstream: none found

import dask.array as da

assert da.arange(2)[None, da.asarray([False, True])].compute().tolist() == [[1]]
