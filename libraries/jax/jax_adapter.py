"""JAX, with each program under `jit`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tensorlaws import ArrayApi
from tensorlaws.numpy_cells import NAMES, array_of, scalar_of, with_arrays

Array = Any
jax.config.update("jax_enable_x64", True)


class Adapter(ArrayApi):
    xp = jnp
    write = write_flat = assign = None  # type: ignore[assignment]
    compilations = 0

    def __init__(self, device: str | None = None) -> None:
        if jax.config.jax_disable_jit:
            raise SystemExit("jax.jit compiles nothing here: JAX_DISABLE_JIT is set")
        if device is not None:
            platform, _, number = device.partition(":")
            jax.config.update("jax_default_device", jax.devices(platform)[int(number or 0)])

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": list(NAMES),
            "aliasing": "never",
            "wide_pads": True,
            "default_cases": 40,
        }

    def compile(self, function: Callable[..., Any]) -> Any:
        self.compilations += 1
        if self.compilations % 200 == 0:
            jax.clear_caches()  # They would keep every program.
        return jax.jit(function)

    def from_values(self, dims: list[int], values: Any) -> Array:
        return jax.device_put(array_of(self.dtype, dims, values))

    def filled(self, dims: list[int], fill: int) -> Array:
        return jnp.full(dims, scalar_of(self.dtype, fill))

    def values(self, t: Array) -> bytes:
        return np.asarray(t).tobytes()

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[with_arrays(items)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        return t.at[with_arrays(items)].set(source)

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        index = np.array(indices, int).reshape(source.shape)
        return jnp.put_along_axis(t, index, source, axis, inplace=False)

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        return list(jax.lax.split(t, sizes, axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        extra = {"constant_values": scalar_of(self.dtype, value)} if mode == "constant" else {}
        return jnp.pad(t, list(zip(before, after, strict=True)), mode, **extra) if before else t

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        # Under `jit` the counts must be known, since they give the shape.
        return jnp.repeat(t, counts[0] if len(counts) == 1 else np.array(counts, int), axis)
