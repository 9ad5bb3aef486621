# Library: dask 2026.11.0
# Request: `stack([a, tile(a, 2)])`, where `a` is `zeros(0)`
# Gives: an AssertionError, since the two have different chunks
# Right: an array of the shape [2, 0]
# Kind: refusal, edge
# Upstream: none found
import dask.array as da

a = da.zeros(0)
assert da.stack([a, da.tile(a, 2)]).compute().shape == (2, 0)
