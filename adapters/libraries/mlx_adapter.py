"""MLX on the CPU. Each program is one lazy graph, which an option also has compiled."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import mlx.core as mx
import numpy as np

from tensorlaws import ArrayApi
from tensorlaws.numpy_cells import array_of, positions_of, scalar_of, spelt_out, with_arrays

Array = Any
# Older versions do not clamp a slice that stands beside a list.
OVERRUNS = [int(part) for part in mx.__version__.split(".")[:3]] < [0, 32, 5]


def can_compile() -> bool:
    """`mx.compile` builds its kernels with the `g++` on PATH, which must be a recent one."""
    try:
        mx.eval(mx.compile(lambda x: -(x * x))(mx.ones(3)))
    except RuntimeError:
        return False
    return True


def indices_for_masks(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """MLX has no operation whose shape depends on cells."""
    return with_arrays(
        tuple(positions_of(one) if isinstance(one, list) else one for one in items), mx.array
    )


def leaves_its_axis(item: Any, extent: int) -> bool:
    bounds = (item.start, item.stop) if isinstance(item, slice) else ()
    return any(bound is not None and not -extent <= bound < extent for bound in bounds)


class Adapter(ArrayApi):
    xp = mx
    write = write_flat = assign = None  # type: ignore[assignment]

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "c64"],
            "options": {"mode": ["lazy", "compiled"] if can_compile() else ["lazy"]},
        }

    def compile(self, function: Callable[..., Any]) -> Any:
        return mx.compile(function) if self.options.get("mode") == "compiled" else function

    def from_values(self, dims: list[int], values: Any) -> Array:
        return mx.array(array_of(self.dtype, dims, values))

    def filled(self, dims: list[int], fill: int) -> Array:
        return mx.full(dims, mx.array(scalar_of(self.dtype, fill)))

    def values(self, t: Array) -> bytes:
        return np.array(t).tobytes() if t.size else b""

    def clone(self, t: Array) -> Array:
        return mx.contiguous(t)

    def flip(self, t: Array, axis: int) -> Array:
        return mx.flip(t, axis) if hasattr(mx, "flip") else self.slice(t, axis, None, None, -1)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return mx.take(t, mx.array(indices, mx.int32), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return mx.take_along_axis(t, mx.array(indices, mx.int32).reshape(dims), axis)

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return mx.put_along_axis(t, mx.array(indices, mx.int32).reshape(source.shape), source, axis)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[indices_for_masks(items)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        if OVERRUNS and any(isinstance(item, list) for item in items):
            along = [item for item in spelt_out(items, t.ndim) if item is not None]
            if any(map(leaves_its_axis, along, t.shape)):
                raise NotImplementedError("it would write outside its buffer: see known/mlx")
        result = mx.array(t)
        result[indices_for_masks(items)] = source
        return result

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        if len(set(sizes)) == 1 and sizes[0] > 0:
            return list(mx.split(t, len(sizes), axis))
        return list(mx.split(t, list(itertools.accumulate(sizes[:-1])), axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: Any, value: int) -> Array:
        if mode not in ("constant", "edge") or not before:
            raise NotImplementedError("it pads an axis with a constant or its edge")
        return mx.pad(
            t, list(zip(before, after, strict=True)), mode, mx.array(scalar_of(self.dtype, value))
        )

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) != 1:
            raise NotImplementedError("repeat takes one count")
        return mx.repeat(t, counts[0], axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return mx.where(mx.array(mask, mx.bool_).reshape(t.shape), t, other)

    def pointwise(self, t: Array) -> Array:
        """Two kernels, which `mx.compile` makes one of."""
        return ~(~t) if self.dtype == "bool" else -(-t)  # noqa: B002
