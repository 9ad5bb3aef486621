# Library: NumPy 1.24.2
# Request: `pad([1, 2, 3], (1, 8), "reflect")`
# Gives: a last cell of 1
# Right: a last cell of 3
# Kind: silent, everyday
# Upstream: mended by 2.5.5

# It is reported in https://github.com/numpy/numpy/issues/28575.

import numpy as np

result = np.pad([1, 2, 3], (1, 8), "reflect").tolist()
assert result == [2, 1, 2, 3] * 3, result
