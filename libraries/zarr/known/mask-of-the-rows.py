# Library: Zarr 3.5.0
# Request: `z[np.array([True, False])]` of a matrix
# Gives: VindexInvalidSelectionError, though `z[mask, :]` works
# Right: the first row
# Kind: refusal, everyday
# Upstream: none found
import numpy as np
import zarr

z = zarr.create_array({}, data=np.array([[1, 2], [3, 4]]))
mask = np.array([True, False])
assert z[mask, :].tolist() == [[1, 2]]
assert z[mask].tolist() == [[1, 2]]
