# Library: blosc2 4.18.0
# Request: `broadcast_to` of a scalar to the shape [0]
# Gives: ZeroDivisionError
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: none found

import blosc2

assert blosc2.broadcast_to(blosc2.ones(()), (0,)).shape == (0,)
