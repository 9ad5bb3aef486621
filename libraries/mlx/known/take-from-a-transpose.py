# Library: MLX 0.31.1
# Request: `take(x.T, array([1]), 2)` of a `[2, 3, 4]`
# Gives: the cells in storage order: 12, 13, 14, ...
# Right: 12, 16, 20, ...
# Kind: silent, everyday
# Upstream: mended, https://github.com/ml-explore/mlx/pull/3647

import mlx.core as mx

x = mx.arange(24).reshape(2, 3, 4)
got = mx.take(x.T, mx.array([1]), 2).flatten().tolist()
assert got == [12, 16, 20, 13, 17, 21, 14, 18, 22, 15, 19, 23], got
