# Library: Zarr 3.5.0
# Request: `z.vindex[np.array(True)]` of an array of rank 0
# Gives: NumPy's ValueError, "Calling nonzero on 0d arrays is not allowed"
# Right: a vector of the one cell, as in NumPy
# Kind: refusal, edge
# Upstream: none found
import numpy as np
import zarr

z = zarr.create_array({}, data=np.array(1))
assert z.vindex[np.array(True)].tolist() == [1]
