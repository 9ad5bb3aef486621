# Library: blosc2 4.1.2
# Request: `a.slice(np.s_[:, :5]) of a [2, 8] with chunks [1, 5]`
# Gives: [5, 6, 7, 0, 0] as its second row
# Right: [8, 9, 10, 11, 12]
# Kind: silent, everyday
# Upstream: mended by 4.18.0

import blosc2
import numpy as np

cells = np.arange(16).reshape(2, 8)
result = blosc2.asarray(cells, chunks=(1, 5)).slice(np.s_[:, :5])
np.testing.assert_array_equal(result[...], cells[:, :5])
