# Library: MLX 0.32.5
# Request: `x[0, :, array([0, 2])] = v` on a `[1, 2, 3]`
# Gives: `v` transposed, or a ValueError if it is not square
# Right: the same subscript then reads `v`, as in NumPy
# Kind: silent, everyday
# Upstream: none found

import mlx.core as mx

x, v = mx.zeros((1, 2, 3), mx.int32), mx.array([[1, 2], [3, 4]])
items = 0, slice(None), mx.array([0, 2])
x[items] = v
assert x[items].tolist() == v.tolist(), x[items]
