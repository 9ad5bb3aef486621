"""JAX, with each program under `jit`."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import io_callback
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from tensorlaws import ArrayApi
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    with_arrays,
)

Array = Any
jax.config.update("jax_enable_x64", True)
# It is too late if JAX is already in use. The profile lists only the meshes that fit.
with contextlib.suppress(RuntimeError):
    jax.config.update("jax_num_cpu_devices", max(4, jax.config.jax_num_cpu_devices))

MESHES = {"none": (), "2": (2,), "3": (3,), "4": (4,), "2x2": (2, 2)}
INDEX_DTYPES = ["i64", "i32", "i16", "i8", "u8"]


def partition_of(dims: list[int], mesh: Any, first: int) -> Any:
    """Each axis of the mesh takes the next axis from `first` that it divides, or replicates."""
    names: list[str | None] = [None] * len(dims)
    axes = [(first + k) % len(dims) for k in range(len(dims))]
    for name, count in mesh.shape.items():
        if free := [k for k in axes if names[k] is None and dims[k] and dims[k] % count == 0]:
            names[free[0]] = name
    return PartitionSpec(*names)


class Adapter(ArrayApi):
    xp = jnp
    write = write_flat = assign = put = None  # type: ignore[assignment]
    compilations = 0
    platform: str | None = None
    # The indices and masks that a first trace has made, and those that the real one has yet to use.
    made: list[Array]
    given: list[Array] | None = None

    def __init__(self, device: str | None = None) -> None:
        if jax.config.jax_disable_jit:
            raise SystemExit("jax.jit compiles nothing here: JAX_DISABLE_JIT is set")
        if device is not None:
            self.platform, _, number = device.partition(":")
            chosen = jax.devices(self.platform)[int(number or 0)]
            jax.config.update("jax_default_device", chosen)
            self.device_memory = (chosen.memory_stats() or {}).get("bytes_limit")

    def profile(self) -> dict[str, Any]:
        devices = len(jax.devices(self.platform))
        return super().profile() | {
            "dtypes": list(NAMES),
            "aliasing": "never",
            "wide_pads": True,
            "integers_as_indices": True,
            "index_dtypes": INDEX_DTYPES,
            "default_cases": 40,
            "options": {
                "mesh": [name for name, shape in MESHES.items() if math.prod(shape) <= devices],
                "sharded_axis": [0, 1, 2, 3, -2, -1],
                "host_layout": ["dense", "column_major", "reversed", "gappy"],
                "indices": ["constant", "run_time"],
                "index_dtype": INDEX_DTYPES,
                "index_layout": list(LAYOUTS),
                "exchange": ["pure_callback", "io_callback"],
            },
        }

    def compile(self, function: Callable[..., Any]) -> Any:
        self.compilations += 1
        if self.compilations % 200 == 0:
            jax.clear_caches()  # They would keep every program.
        if self.options.get("indices", "constant") == "constant":
            return jax.jit(function)

        @jax.jit  # type: ignore[untyped-decorator]
        def compiled(indices: list[Array], *inputs: Array) -> Any:
            self.given = list(indices)
            try:
                return function(*inputs)
            finally:
                self.given = None

        def call(*inputs: Array) -> Any:
            self.made = []
            jax.eval_shape(lambda: function(*inputs))  # A new function, so it is traced each time.
            return compiled(self.made, *inputs)

        return call

    def _operand(self, index: Array) -> Array:
        """An index or a mask, as a constant or as an argument of the compiled function."""
        if self.options.get("indices", "constant") == "constant":
            return index
        if self.given is not None:
            return self.given.pop(0)
        self.made.append(index)
        return index

    def _key(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        # Under `jit` a mask in a subscript must be known, since it gives the shape.
        return with_arrays(items, lambda one: one if one.dtype == bool else self._operand(one))

    def _index_of(self, indices: list[int], dims: Any) -> Array:
        return self._operand(index_of(indices, dims, self.options))

    def _placed(self, t: Array) -> Array:
        shape = MESHES[self.options.get("mesh", "none")]
        if not shape:
            return jax.device_put(t)
        devices = np.reshape(jax.devices(self.platform)[: math.prod(shape)], shape)
        mesh = Mesh(devices, ("x", "y")[: len(shape)])
        partition = partition_of(t.shape, mesh, self.options.get("sharded_axis", 0))
        return jax.device_put(t, NamedSharding(mesh, partition))

    def from_values(self, dims: list[int], values: Any) -> Array:
        host = array_of(self.dtype, dims, values)
        return self._placed(laid_out(host, self.options.get("host_layout", "dense")))

    def filled(self, dims: list[int], fill: int) -> Array:
        return self._placed(jnp.full(dims, scalar_of(self.dtype, fill)))

    def values(self, t: Array) -> bytes:
        return np.asarray(t).tobytes()

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[self._key(items)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        return t.at[self._key(items)].set(source)

    def pick(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[self._key(items)]

    def put_copy(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        return t.at[self._key(items)].set(source)

    def triangle(self, t: Array, upper: bool, diagonal: int) -> Array:
        return (jnp.triu if upper else jnp.tril)(t, diagonal)

    def exchange(self, t: Array) -> Array:
        """Under `jit`, the way to the host and back is a callback."""
        layout = self.options.get("host_layout", "dense")
        is_pure = self.options.get("exchange", "pure_callback") == "pure_callback"
        return (jax.pure_callback if is_pure else io_callback)(
            lambda host: laid_out(np.asarray(host), layout),
            jax.ShapeDtypeStruct(t.shape, t.dtype),
            t,
        )

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return jnp.take(t, self._index_of(indices, [len(indices)]), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return jnp.take_along_axis(t, self._index_of(indices, dims), axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return jnp.where(self._operand(mask_of(mask, t.shape, self.options)), t, other)

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        index = self._index_of(indices, source.shape)
        return jnp.put_along_axis(t, index, source, axis, inplace=False)

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        return list(jax.lax.split(t, sizes, axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        extra = {"constant_values": scalar_of(self.dtype, value)} if mode == "constant" else {}
        return jnp.pad(t, list(zip(before, after, strict=True)), mode, **extra) if before else t

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        # Under `jit` the counts must be known, since they give the shape.
        return jnp.repeat(t, counts[0] if len(counts) == 1 else np.array(counts, int), axis)
