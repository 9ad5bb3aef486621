# Library: Zarr 3.5.0
# Request: `z[..., [1, 0]]` of a matrix
# Gives: IndexError, though `z[:, [1, 0]]` works
# Right: the two columns
# Kind: refusal, everyday
# Upstream: none found
import numpy as np
import zarr

z = zarr.create_array({}, data=np.array([[1, 2], [3, 4]]))
assert z[:, [1, 0]].tolist() == [[2, 1], [4, 3]]
assert z[..., [1, 0]].tolist() == [[2, 1], [4, 3]]
