# Library: blosc2 4.18.0
# Request: `permute_dims(zeros((0, 1)), (1, 0))`
# Gives: ValueError: shapes with 0 dims are not supported, of the chunks that it chose itself
# Right: the shape [1, 0]
# Kind: refusal, edge
# Upstream: none found

import blosc2

assert blosc2.permute_dims(blosc2.zeros((0, 1)), (1, 0)).shape == (1, 0)
