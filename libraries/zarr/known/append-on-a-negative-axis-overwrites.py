# Library: Zarr 3.5.0
# Request: `z.append([3, 4], axis=-1)` where `z` is `[1, 2]`
# Gives: `[3, 4]`: the stored cells are overwritten
# Right: `[1, 2, 3, 4]`
# Kind: silent, everyday
# Upstream: none found
import numpy as np
import zarr

z = zarr.create_array({}, data=np.array([1, 2]))
z.append(np.array([3, 4]), axis=-1)
assert z[...].tolist() == [1, 2, 3, 4], z[...]
