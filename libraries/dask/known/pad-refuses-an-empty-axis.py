# Library: dask 2026.11.0
# Request: `pad(zeros(0), (0, 1))`
# Gives: ZeroDivisionError
# Right: [0]
# Kind: refusal, edge
# Upstream: none found

import dask.array as da

assert da.pad(da.zeros(0), (0, 1)).compute().tolist() == [0]
