# Library: blosc2 4.18.0
# Request: `a[np.array([[1, 2], [0, 3]])] = ones((2, 2))`
# Gives: ValueError: shape mismatch, of a value of the shape (4,)
# Right: the four cells are set, as they are for a scalar
# Kind: refusal, everyday
# Upstream: none found

import blosc2
import numpy as np

a = blosc2.zeros(4)
a[np.array([[1, 2], [0, 3]])] = np.ones((2, 2))
assert a[:].tolist() == [1, 1, 1, 1]
