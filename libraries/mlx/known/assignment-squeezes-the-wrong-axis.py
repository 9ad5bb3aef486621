# Library: MLX 0.31.1
# Request: `x[None, :] = array([[1, 2]])` on a `[2]`
# Gives: ValueError: [squeeze] Cannot squeeze axis -1 with size 2
# Right: x is [1, 2]
# Kind: refusal, everyday
# Upstream: mended by 0.32.5

import mlx.core as mx

x = mx.zeros(2, mx.int32)
x[None, :] = mx.array([[1, 2]])
assert x.tolist() == [1, 2], x
