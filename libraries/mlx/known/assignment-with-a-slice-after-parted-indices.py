# Library: MLX 0.32.5
# Request: `x[i, :, i, :] = 1` on a `[2, 2, 2, 2]`, where `i = array([0, 1])`
# Gives: ValueError: [reshape] Cannot reshape array of size 2 into shape (1,1)
# Right: 8 cells are set, as by `x[i, :, i] = 1`
# Kind: refusal, everyday
# Upstream: none found

import mlx.core as mx

x, i = mx.zeros((2, 2, 2, 2)), mx.array([0, 1])
x[i, :, i, :] = 1
assert x.sum().item() == 8, x
