# Library: MLX 0.31.1
# Request: `x[:5, array([0])]` of a `[3, 2]`
# Gives: the shape [5, 1], read from past the buffer; an assignment may crash
# Right: the shape [3, 1]
# Kind: silent, edge
# Upstream: mended by 0.32.5

import mlx.core as mx

x = mx.arange(6).reshape(3, 2)
got = x[:5, mx.array([0])].shape
assert got == (3, 1), got
