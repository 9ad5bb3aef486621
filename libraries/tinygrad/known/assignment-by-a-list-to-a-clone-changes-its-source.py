# Library: tinygrad 0.14.0
# Request: `b = a.clone(); b[[0]] = Tensor([9])`, where `a` is the integers [1], not yet realized
# Gives: `a` is [9] too
# Right: `a` stays [1]
# Kind: silent, everyday
# Upstream: none found

import numpy as np
from tinygrad import Tensor

a = Tensor(np.array([1], np.int32), device="PYTHON")
b = a.clone()
b[[0]] = Tensor([9], device="PYTHON")
got = b.tolist(), a.tolist()
assert got == ([9], [1]), got
