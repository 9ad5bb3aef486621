# Library: NumPy 2.5.5
# Request: `tile(broadcast_to(zeros(0), (0,)), 0)`
# Gives: a read-only view, which refuses an assignment
# Right: a copy, as for any other array
# Kind: refusal, edge
# Upstream: none found

import numpy as np

assert np.tile(np.broadcast_to(np.zeros(0), (0,)), 0).flags.writeable
