# Library: Zarr 3.5.0
# Request: storing `complex(-0.0, 0)` in an array whose fill value is 0
# Gives: `0j`: the chunk counts as empty and is dropped, though a real -0.0 is kept
# Right: the sign is kept
# Kind: bits, everyday
# Upstream: none found
import numpy as np
import zarr

x = np.array([complex(-0.0, 0)])
assert zarr.create_array({}, data=x.real)[...].tobytes() == x.real.tobytes()
assert zarr.create_array({}, data=x)[...].tobytes() == x.tobytes()
