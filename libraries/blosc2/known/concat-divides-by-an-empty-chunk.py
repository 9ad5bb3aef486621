# Library: blosc2 4.18.0
# Request: `concat([zeros(0), zeros(0)])`
# Gives: SIGFPE, or a RuntimeError for some other empty inputs
# Right: the shape [0]
# Kind: crash, edge
# Upstream: reported, https://github.com/Blosc/python-blosc2/issues/576

import blosc2

empty = blosc2.zeros(0)
assert blosc2.concat([empty, empty]).shape == (0,)
assert blosc2.concat([empty, blosc2.zeros(2)]).shape == (2,)
assert blosc2.stack([empty, empty]).shape == (2, 0)
