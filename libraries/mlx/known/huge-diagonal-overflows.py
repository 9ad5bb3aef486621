# Library: MLX 0.32.5
# Request: `triu(ones((1, 1)), -(2**31 - 1))`
# Gives: [[0]]; other shapes raise a ValueError
# Right: [[1]]
# Kind: silent, extreme
# Upstream: none found

import mlx.core as mx

got = mx.triu(mx.ones((1, 1)), -(2**31 - 1)).tolist()
assert got == [[1]], got
