# Library: blosc2 4.18.0
# Request: `a[:, [0]] = 1`
# Gives: AttributeError: 'tuple' object has no attribute 'shape'
# Right: the first column is set
# Kind: refusal, everyday
# Upstream: none found

import blosc2

a = blosc2.zeros((2, 2))
a[:, [0]] = 1
assert a[...].tolist() == [[1, 0], [1, 0]]
