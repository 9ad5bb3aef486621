# Library: MLX 0.32.5
# Request: `x[:, array([0, 1]), :, ::2] = ones((2, 2, 2, 2))` on a `[2, 2, 2, 4]`
# Gives: ValueError: Cannot broadcast array of shape (2,2,2,2) into shape (2,2,2,1,2)
# Right: 16 cells are set, since the same subscript reads a [2, 2, 2, 2]
# Kind: refusal, everyday
# Upstream: none found

import mlx.core as mx

x = mx.zeros((2, 2, 2, 4))
items = slice(None), mx.array([0, 1]), slice(None), slice(None, None, 2)
x[items] = mx.ones(x[items].shape)
assert x.flatten().tolist() == [1, 0] * 16, x
