# Library: dask 2026.11.0
# Request: `pad(arange(2), (0, 3), "wrap"), and so with "reflect"`
# Gives: [0, 1, 0, 1]
# Right: [0, 1, 0, 1, 0]
# Kind: silent, everyday
# Upstream: reported, https://github.com/dask/dask/issues/6127

import dask.array as da

for mode in ("wrap", "reflect"):
    assert da.pad(da.arange(2), (0, 3), mode).compute().tolist() == [0, 1, 0, 1, 0]
