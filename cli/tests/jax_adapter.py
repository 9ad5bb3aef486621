"""JAX with every call under `jit`: it reserves address space, and compiles for each new shape."""

import jax
import jax.numpy as jnp
import numpy as np


class Adapter:
    profile = {"invalid_requests": False, "aliasing": "never", "max_argument": 2**20}

    def from_values(self, dims, words):
        return jnp.asarray(np.array(words, "u4").reshape(dims))

    def dims(self, t):
        return t.shape

    def values(self, t):
        return np.asarray(t).tobytes()

    def permute(self, t, axes):
        return jax.jit(lambda x: jnp.transpose(x, axes))(t)
