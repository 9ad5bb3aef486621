# Library: NumPy 2.5.5
# Request: `tril(ones((1, 3)), -(2**63) + 2)`
# Gives: `[[0, 0, 1]]`
# Right: `[[0, 0, 0]]`
# Kind: silent, extreme
# Upstream: none found

# Nearer to the end of int64, it raises OverflowError.

import numpy as np

result = np.tril(np.ones((1, 3)), -(2**63) + 2)
assert not result.any(), result
