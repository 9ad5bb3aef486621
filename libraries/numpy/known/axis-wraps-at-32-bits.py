# Library: NumPy 2.5.5
# Request: `zeros((2, 3)).transpose(2**32 + 1, 0)`
# Gives: `transpose(1, 0)`
# Right: `AxisError`, as for axis 2
# Kind: acceptance, extreme
# Upstream: none found

# Only the low 32 bits of an axis are kept, in NumPy 1.24.2 too. A comment on
# https://github.com/numpy/numpy/pull/8672, which made the axes `int`, suggests a check for this
# truncation.

import numpy as np

try:
    result = np.zeros((2, 3)).transpose(2**32 + 1, 0)
except (ValueError, OverflowError):
    pass
else:
    raise AssertionError(result.shape)
