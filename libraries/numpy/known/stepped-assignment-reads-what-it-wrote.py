# Library: NumPy 2.5.5
# Request: `a[::2] = a[:3]` on `[1, 2, 3, 4, 5]`
# Gives: `[1, 2, 2, 4, 2]`
# Right: `[1, 2, 2, 4, 3]`, as the same on a column gives
# Kind: silent, everyday
# Upstream: none found

import numpy as np

column = np.arange(1, 6).reshape(5, 1)
column[::2] = column[:3]
assert column.ravel().tolist() == [1, 2, 2, 4, 3], column

a = np.arange(1, 6)
a[::2] = a[:3]
assert a.tolist() == [1, 2, 2, 4, 3], a
