# Library: MLX 0.32.5
# Request: `split(y, 2)[1] + split(y, 2)[1]` under `compile`, where `y = exp(-x)`
# Gives: an IndexError, `_Map_base::at`
# Right: twice the second half of `y`
# Kind: refusal, everyday
# Upstream: none found

import mlx.core as mx


def function(x: mx.array) -> mx.array:
    y = mx.exp(-x)
    return mx.split(y, 2)[1] + mx.split(y, 2)[1]


got = mx.compile(function)(mx.zeros(2)).tolist()
assert got == [2], got
