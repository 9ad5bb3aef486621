# Library: JAX 0.12.2
# Request: `jit(lambda t: t[::4, ::-2])` of `[[1, 2], [3, 4]]`, sharded over a mesh of 2 by 2
# Gives: `[[1]]`; `[1, 2][::-3]` on two devices gives `[1]`; and `t[0, ::4]` fails in XLA's verifier
# Right: `[[2]]`, as on one device
# Kind: silent, everyday
# Upstream: none found

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

jax.config.update("jax_num_cpu_devices", 4)
mesh = Mesh(np.reshape(jax.devices("cpu"), (2, 2)), ("x", "y"))
host = np.array([[1, 2], [3, 4]], np.float32)
t = jax.device_put(host, NamedSharding(mesh, PartitionSpec("x", "y")))
assert np.array_equal(jax.jit(lambda t: t[::4, ::-2])(t), host[::4, ::-2])
assert np.array_equal(jax.jit(lambda t: t[0, ::4])(t), host[0, ::4])
