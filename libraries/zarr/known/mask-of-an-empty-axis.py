# Library: Zarr 3.5.0
# Request: `z.oindex[np.zeros(0, bool)]` of an empty vector
# Gives: IndexError: index -1 is out of bounds
# Right: an empty array
# Kind: refusal, edge
# Upstream: none found

import numpy as np
import zarr

assert zarr.zeros((0,)).oindex[np.zeros(0, bool)].shape == (0,)
