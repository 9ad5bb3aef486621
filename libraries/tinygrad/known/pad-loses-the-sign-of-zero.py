# Library: tinygrad 0.14.0
# Request: `Tensor([1.0]).pad((1, 0), value=-0.0)`
# Gives: [0.0, 1.0]
# Right: [-0.0, 1.0]
# Kind: bits, edge
# Upstream: none found

import numpy as np
from tinygrad import Tensor

got = Tensor([1.0], device="PYTHON").pad((1, 0), value=-0.0).numpy()
assert np.signbit(got[0]), got
