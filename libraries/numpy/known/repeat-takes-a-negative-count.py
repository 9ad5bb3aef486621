# Library: NumPy 2.5.5
# Request: `zeros(0).repeat(-1)`
# Gives: an empty array, as does `tile(zeros(0), -1)`
# Right: a refusal, as for an array that has cells
# Kind: acceptance, invalid
# Upstream: none found

import numpy as np

for request in (np.repeat, np.tile):
    try:
        result = request(np.zeros(0), -1)
    except ValueError:
        continue
    raise AssertionError(result.shape)
