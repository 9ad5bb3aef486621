# Library: MLX 0.31.1
# Request: `repeat(ones((2, 3)), 0, 0)`
# Gives: the shape [0]
# Right: the shape [0, 3]
# Kind: silent, edge
# Upstream: mended, https://github.com/ml-explore/mlx/pull/3698

import mlx.core as mx

got = mx.repeat(mx.ones((2, 3)), 0, 0).shape
assert got == (0, 3), got
