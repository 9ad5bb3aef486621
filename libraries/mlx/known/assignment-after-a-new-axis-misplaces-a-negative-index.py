# Library: MLX 0.31.1
# Request: `x[None, -1] = array([[1, 2]])` on a `[3, 2]`
# Gives: it writes row 1
# Right: it writes row 2
# Kind: silent, everyday
# Upstream: mended by 0.32.5

import mlx.core as mx

x = mx.zeros((3, 2), mx.int32)
x[None, -1] = mx.array([[1, 2]])
assert x.tolist() == [[0, 0], [0, 0], [1, 2]], x
