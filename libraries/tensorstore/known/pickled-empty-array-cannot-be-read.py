# Library: TensorStore 0.1.87
# Request: `pickle.loads(pickle.dumps(t)).read()` of an empty `ts.array`
# Gives: ValueError, "Index 0 is outside valid range [0, 0)"
# Right: an empty array
# Kind: refusal, edge
# Upstream: none found

import pickle

import numpy as np
import tensorstore as ts

t = ts.array(np.zeros(0))
assert pickle.loads(pickle.dumps(t)).read().result().shape == (0,)
