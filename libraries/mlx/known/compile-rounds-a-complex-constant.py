# Library: MLX 0.32.5
# Request: `compile(lambda x: -x * array(16777215 + 0j))` of `[-1]`
# Gives: 16777220, as the constant is rounded
# Right: 16777215, as without `compile`
# Kind: silent, edge
# Upstream: none found; its twin for floats is https://github.com/ml-explore/mlx/issues/4503

import mlx.core as mx

got = mx.compile(lambda x: -x * mx.array(16777215 + 0j))(mx.array([-1.0])).tolist()
assert got == [16777215], got
