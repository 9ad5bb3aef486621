# Library: blosc2 4.1.2
# Request: `concat([a, b], 1) of a [2, 1] in one chunk and a [2, 3] with chunks [2, 2]`
# Gives: 0 as its last cell
# Right: the last cell of b
# Kind: silent, everyday
# Upstream: mended by 4.18.0

import blosc2
import numpy as np

left, right = np.array([[1], [2]]), np.array([[3, 4, 5], [6, 7, 8]])
a = blosc2.asarray(left, chunks=(2, 1), blocks=(2, 1))
b = blosc2.asarray(right, chunks=(2, 2), blocks=(2, 2))
np.testing.assert_array_equal(blosc2.concat([a, b], 1)[...], np.hstack([left, right]))
