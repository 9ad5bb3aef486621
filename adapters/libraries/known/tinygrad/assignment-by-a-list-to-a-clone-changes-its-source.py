# Library: tinygrad 0.14.0
# Request: `b = a.clone(); b[[0]] = Tensor([9])`, where `a` is `Tensor([1])`
# Gives: `a` is [9] too
# Right: `a` stays [1]
# Kind: silent, everyday
# Upstream: not searched

from tinygrad import Tensor

a = Tensor([1], device="PYTHON")
b = a.clone()
b[[0]] = Tensor([9], device="PYTHON")
got = b.tolist(), a.tolist()
assert got == ([9], [1]), got
