# Library: blosc2 4.18.0
# Request: `pack_tensor(x.T)`, and so `save_array`
# Gives: ValueError: ndarray is not C-contiguous
# Right: the packed array, as `asarray` takes it
# Kind: refusal, everyday
# Upstream: none found

import blosc2
import numpy as np

x = np.arange(4).reshape(2, 2).T
assert np.array_equal(blosc2.unpack_tensor(blosc2.pack_tensor(x)), x)
