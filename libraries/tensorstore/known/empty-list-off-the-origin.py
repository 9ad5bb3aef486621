# Library: TensorStore 0.1.87
# Request: `t.translate_to[3][np.array([], int)].read()` of one cell
# Gives: ValueError, "Index -3 is outside valid range [0, 1)"
# Right: an empty array
# Kind: refusal, edge
# Upstream: none found
import numpy as np
import tensorstore as ts

t = ts.array(np.array([1])).translate_to[3]
assert t[np.array([], int)].read().result().shape == (0,)
