# Library: JAX 0.12.2
# Request: `jit(lambda a, b, e: concatenate([a, b, e])[5:2])`, where `e` is empty
# Gives: "SmallVector unable to grow" from the compiler; 0.10.2 aborts
# Right: an empty array
# Kind: refusal, edge
# Upstream: none found

import jax
import jax.numpy as jnp

a, b, empty = jnp.ones((2, 5)), jnp.ones((3, 5)), jnp.ones((0, 5))
assert jax.jit(lambda a, b, e: jnp.concatenate([a, b, e])[5:2])(a, b, empty).shape == (0, 5)
