# Library: dask 2026.11.0
# Request: `repeat(zeros(0), 2, 0)`
# Gives: ValueError: Need array(s) to concatenate
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da

assert da.repeat(da.zeros(0), 2, 0).compute().shape == (0,)
