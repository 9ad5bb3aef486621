# Library: TensorStore 0.1.87
# Request: a pickle of a downsampled `[1, 4]` in memory, or the spec of a downsampled `t[0]`
# Gives: ValueError, "Cannot inverse transform schema of rank 1"
# Right: the same view, as for a `[2, 4]`
# Kind: refusal, everyday
# Upstream: none found

import pickle

import numpy as np
import tensorstore as ts

t = ts.downsample(ts.array(np.ones((1, 4))), [1, 2], "mean")
assert pickle.loads(pickle.dumps(t)).read().result().tolist() == [[1, 1]]
