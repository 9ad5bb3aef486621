# Library: MLX 0.32.5
# Request: `contiguous(swapaxes(x, 1, 2))` of an `int8` `[5725, 638, 588]`; also `tile`
# Gives: no answer in two minutes, from 2^31 cells on
# Right: the copy, which takes seconds with one row fewer
# Kind: hang, large
# Upstream: none found

import mlx.core as mx

x = mx.zeros((5725, 638, 588), mx.int8)
mx.eval(x)
mx.eval(mx.contiguous(mx.swapaxes(x, 1, 2)))
