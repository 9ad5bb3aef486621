# Library: MLX 0.31.1
# Request: `x[array([0]), 0:0] = zeros((1, 0))` on a `[1, 1]`
# Gives: SIGFPE
# Right: nothing changes
# Kind: crash, edge
# Upstream: mended by 0.32.5

import mlx.core as mx

x = mx.ones((1, 1))
x[mx.array([0]), 0:0] = mx.zeros((1, 0))
assert x.tolist() == [[1]]
