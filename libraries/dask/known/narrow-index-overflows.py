# Library: dask 2026.11.0
# Request: `arange(300)[np.array([0], np.uint8)]`, and so `vindex` and an assignment
# Gives: OverflowError: Python integer 300 out of bounds for uint8
# Right: [0]
# Kind: refusal, everyday
# Upstream: none found

import dask.array as da
import numpy as np

assert da.arange(300)[np.array([0], np.uint8)].compute().tolist() == [0]
