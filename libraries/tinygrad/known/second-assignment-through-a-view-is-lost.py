# Library: tinygrad 0.14.0
# Request: `row = t[0]; row[0] = 7; row[1] = 8`, where `t` holds realized floats
# Gives: `t` gets the 7, and not the 8
# Right: it gets both, as it does with integers
# Kind: silent, everyday
# Upstream: none found

from tinygrad import Tensor

t = Tensor([[1.0, 2], [3, 4]], device="PYTHON").clone().realize()
row = t[0]
row[0] = 7
row[1] = 8
assert t.tolist() == [[7, 8], [3, 4]], t.tolist()
