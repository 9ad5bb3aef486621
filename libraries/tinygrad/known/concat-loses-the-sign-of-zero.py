# Library: tinygrad 0.14.0
# Request: `a.cat(b, b)` of unequal lengths, where `b` holds -0.0
# Gives: 0.0, since the inputs are padded with zeros and added
# Right: -0.0, as with equal lengths
# Kind: bits, everyday
# Upstream: none found

import numpy as np
from tinygrad import Tensor

a, b = Tensor([1.0, 2.0, 3.0, 4.0], device="PYTHON"), Tensor([-0.0, -0.0], device="PYTHON")
got = a.cat(b, b).numpy()
assert np.signbit(got[4:]).all(), got
