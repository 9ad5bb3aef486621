# Library: MLX 0.32.5
# Request: `x[array([0]), :, None] = ones((1, 3, 1))` on a `[1, 3]`
# Gives: ValueError: Cannot broadcast array of shape (3,1) into shape (1,1,3)
# Right: x is all ones, since the same subscript reads a [1, 3, 1]
# Kind: refusal, everyday
# Upstream: none found

import mlx.core as mx

x = mx.zeros((1, 3))
items = mx.array([0]), slice(None), None
x[items] = mx.ones(x[items].shape)
assert x.tolist() == [[1, 1, 1]], x
