# Library: NumPy 2.5.5
# Request: `zeros(4).repeat(2**62)`
# Gives: SIGSEGV
# Right: a refusal
# Kind: crash, extreme
# Upstream: mended by 2.6.0

# The length of 2^64 wraps to 0, and the copy then writes past the buffer. `tile` is built on
# `repeat`, so `tile(zeros((1, 2)), (4, 2**62))` crashes too.

import numpy as np

try:
    result = np.zeros(4).repeat(2**62)
except (ValueError, OverflowError, MemoryError):
    pass
else:
    raise AssertionError(result.shape)
