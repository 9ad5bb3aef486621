# Library: NumPy 2.5.5
# Request: `zeros((2**16, 2**32, 0)).repeat(1, 1)`
# Gives: a hang
# Right: an empty array
# Kind: hang, extreme
# Upstream: none found

# The result is empty, but the copy still loops over the other extents. `tile` likewise allocates
# for each count before it meets a count of 0. The adapter skips such requests. There is no case
# file, because each replay would wait for the deadline.

import numpy as np

assert np.zeros((2**16, 2**32, 0)).repeat(1, 1).shape == (2**16, 2**32, 0)
