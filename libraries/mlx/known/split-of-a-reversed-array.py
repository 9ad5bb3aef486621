# Library: MLX 0.31.1
# Request: `split(x[::-1], 2, axis=1)[1] + 1` of a `[6, 2]`
# Gives: one right cell, and then stray memory
# Right: 12, 10, 8, 6, 4, 2
# Kind: silent, everyday
# Upstream: mended by 0.32.5

import mlx.core as mx

x = mx.arange(12).reshape(6, 2)
got = (mx.split(x[::-1], 2, axis=1)[1] + 1).flatten().tolist()
assert got == [12, 10, 8, 6, 4, 2], got
