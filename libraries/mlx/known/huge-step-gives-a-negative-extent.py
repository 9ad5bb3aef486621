# Library: MLX 0.32.5
# Request: `ones(2)[:: 2**31 - 1]`
# Gives: the shape [-1]
# Right: the shape [1]
# Kind: silent, extreme
# Upstream: none found

import mlx.core as mx

got = mx.ones(2)[:: 2**31 - 1].shape
assert got == (1,), got
