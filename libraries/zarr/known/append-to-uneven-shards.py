# Library: Zarr 3.5.0
# Request: `z.append([7])` where `z` has `chunks=(2,)` and `shards=[[2, 4]]`
# Gives: ValueError, since the shard that it adds is shorter than a chunk
# Right: seven cells, as with regular shards
# Kind: refusal, everyday
# Upstream: none found
import numpy as np
import zarr

zarr.config.set({"array.rectilinear_chunks": True})
for shards in (4,), [[2, 4]]:
    z = zarr.create_array({}, data=np.arange(1, 7), chunks=(2,), shards=shards)
    z.append(np.array([7]))
    assert z[...].tolist() == [1, 2, 3, 4, 5, 6, 7]
