# Library: NumPy 1.24.2
# Request: `a[[0, 1]] = a[::-1]` on `[1, 2]`
# Gives: `[2, 2]`
# Right: `[2, 1]`
# Kind: silent, everyday
# Upstream: mended by 2.5.5

import numpy as np

a = np.array([1, 2])
a[np.array([0, 1])] = a[::-1]
assert a.tolist() == [2, 1], a
