# Library: blosc2 4.18.0
# Request: `a[0] = nan, with a float32 of rank 0 whose bits are 0x7f800001`
# Gives: the bits 0x7fc00001
# Right: the bits 0x7f800001, as in NumPy
# Kind: bits, everyday
# Upstream: none found

import blosc2
import numpy as np

a = blosc2.zeros(1, dtype=np.float32)
a[0] = np.array(0x7F800001, np.uint32).view(np.float32)
assert a[...].view(np.uint32)[0] == 0x7F800001
