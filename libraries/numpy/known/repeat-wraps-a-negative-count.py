# Library: NumPy 2.5.5
# Request: `zeros(2).repeat(1 - 2**63)`
# Gives: 2 cells
# Right: a refusal
# Kind: acceptance, extreme
# Upstream: mended by 2.6.0

# Twice that count is 2 modulo 2^64. `tile` has the same defect.

import numpy as np

try:
    result = np.zeros(2).repeat(1 - 2**63)
except (ValueError, OverflowError):
    pass
else:
    raise AssertionError(result.shape)
