# Library: blosc2 4.18.0
# Request: `broadcast_to([-0.0], (1,))`
# Gives: [0.0], since it adds zeros
# Right: [-0.0]
# Kind: bits, everyday
# Upstream: none found

import blosc2
import numpy as np

assert np.signbit(blosc2.broadcast_to(blosc2.asarray(np.array([-0.0])), (1,))[...]).all()
