# Library: Zarr 3.5.0
# Request: `z.get_coordinate_selection(index, out=out)`, where both are matrices of one shape
# Gives: ValueError: shape of out argument doesn't match, since it wants a vector
# Right: the cells in `out`, which has the shape of the result
# Kind: refusal, everyday
# Upstream: none found

import numpy as np
import zarr
from zarr.core.buffer.cpu import NDBuffer

z, out = zarr.array(np.arange(4)), np.zeros((2, 2), int)
z.get_coordinate_selection(np.array([[3, 2], [1, 0]]), out=NDBuffer.from_numpy_array(out))
assert out.tolist() == [[3, 2], [1, 0]]
