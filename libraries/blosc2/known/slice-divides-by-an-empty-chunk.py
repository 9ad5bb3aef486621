# Library: blosc2 4.18.0
# Request: `zeros((0, 1)).slice((slice(None), 0))`
# Gives: ZeroDivisionError
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: none found

import blosc2

assert blosc2.zeros((0, 1)).slice((slice(None), 0)).shape == (0,)
