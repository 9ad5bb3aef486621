# Library: NumPy 1.24.2
# Request: `pad([1, 2], (1, 3), "wrap")`
# Gives: a last cell of 2
# Right: a last cell of 1
# Kind: silent, everyday
# Upstream: mended by 2.5.5

# It is reported in https://github.com/numpy/numpy/issues/22464, and the fix is
# https://github.com/numpy/numpy/pull/22575.

import numpy as np

assert np.pad([1, 2], (1, 3), "wrap").tolist() == [2, 1, 2, 1, 2, 1]
