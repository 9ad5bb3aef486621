# Library: NumPy 2.5.5
# Request: `zeros((2, 3)).take([0], axis=-(2**31))`
# Gives: the result of `axis=None`
# Right: `AxisError`
# Kind: acceptance, extreme
# Upstream: reported, https://github.com/numpy/numpy/issues/20620

# NumPy's C code uses this value for `axis=None`, in `repeat` and `concatenate` too. NumPy 1 used
# 32, which is the value in the report and in case files 4 to 6.

import numpy as np

for axis in (-(2**31), 32):
    try:
        result = np.zeros((2, 3)).take([0], axis=axis)
    except (ValueError, OverflowError):
        continue
    raise AssertionError(axis, result.shape)
