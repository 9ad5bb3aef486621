# Library: MLX 0.32.5
# Request: `tril(ones((2, 2)), -(2**31 - 1))`
# Gives: ValueError: [broadcast_shapes] Shapes (2,0) and (2,2) cannot be broadcast
# Right: zeros
# Kind: refusal, extreme
# Upstream: none found

import mlx.core as mx

got = mx.tril(mx.ones((2, 2)), -(2**31 - 1)).tolist()
assert got == [[0, 0], [0, 0]], got
