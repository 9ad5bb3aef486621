# Library: blosc2 4.18.0
# Request: `broadcast_to(zeros(0), (0,))`, and so `where`
# Gives: the shape []
# Right: the shape [0]
# Kind: silent, edge
# Upstream: none found

import blosc2

shape = blosc2.broadcast_to(blosc2.zeros((0,), chunks=(1,), blocks=(1,)), (0,)).shape
assert shape == (0,), shape
