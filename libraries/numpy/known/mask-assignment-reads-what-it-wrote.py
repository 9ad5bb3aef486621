# Library: NumPy 2.5.5
# Request: `a[[False, True, False, True]] = a[:2]` on `[1, 2, 3, 4]`
# Gives: `[1, 1, 3, 1]`
# Right: `[1, 1, 3, 2]`, as `a[[1, 3]] = a[:2]` gives
# Kind: silent, everyday
# Upstream: reported, https://github.com/numpy/numpy/issues/6272

# That report asks for overlap to be checked in indexed assignment. An index has the check now.

import numpy as np

a = np.array([1, 2, 3, 4])
a[np.array([False, True, False, True])] = a[:2]
assert a.tolist() == [1, 1, 3, 2], a
