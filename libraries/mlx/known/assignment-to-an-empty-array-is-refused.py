# Library: MLX 0.32.5
# Request: `x[no_indices] = zeros(0)` on a `[0]`
# Gives: ValueError: Updates with shape (0,1) are too large for array with shape (0)
# Right: nothing changes
# Kind: refusal, edge
# Upstream: none found

import mlx.core as mx

x = mx.zeros(0)
x[mx.array([], mx.int32)] = mx.zeros(0)
assert x.shape == (0,)
