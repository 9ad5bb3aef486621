# Library: JAX 0.12.2
# Request: `jit(lambda t: t[1:])` of `[-0.0, -0.0]`, sharded over two devices; gathers too
# Gives: `+0.0`, since the devices add their parts up
# Right: `-0.0`, as on one device
# Kind: bits, everyday
# Upstream: none found

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

jax.config.update("jax_num_cpu_devices", 2)
sharding = NamedSharding(Mesh(jax.devices("cpu"), "x"), PartitionSpec("x"))
t = jax.device_put(np.array([-0.0, -0.0], np.float32), sharding)
assert np.signbit(jax.jit(lambda t: t[1:])(t)).all()
