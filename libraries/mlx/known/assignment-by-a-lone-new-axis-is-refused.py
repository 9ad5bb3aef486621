# Library: MLX 0.32.5
# Request: `x[None] = ones((1, 2, 3))` on a `[2, 3]`
# Gives: ValueError: Cannot broadcast array of shape (1,2,3) into shape (2,3)
# Right: x is all ones, as after `x[None,] = ...`
# Kind: refusal, everyday
# Upstream: none found

import mlx.core as mx

x = mx.zeros((2, 3))
x[None] = mx.ones(x[None].shape)
assert x.tolist() == [[1, 1, 1]] * 2, x
