"""MLX on the CPU. Each program is one lazy graph, which an option also has compiled."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from typing import Any

import mlx.core as mx
import numpy as np

from tensorlaws import ArrayApi, Unsupported
from tensorlaws.numpy_cells import array_of, has_mask, scalar_of, spelt_out, with_arrays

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


def leaves_its_axis(item: Any, extent: int) -> bool:
    bounds = (item.start, item.stop) if isinstance(item, slice) else ()
    return any(bound is not None and not -extent <= bound < extent for bound in bounds)


def is_one_index(items: tuple[Any, ...], dims: list[int]) -> bool:
    """Whether all the items after the first keep their whole axis."""
    rest = spelt_out(items, len(dims))[1:]
    return len(rest) < len(dims) and all(
        isinstance(item, slice) and item.indices(extent) == (0, extent, 1)
        for item, extent in zip(rest, dims[1:], strict=True)
    )


class Adapter(ArrayApi):
    xp = mx
    write = write_flat = assign = None  # type: ignore[assignment]

    def __init__(self) -> None:
        if "MLX_DISABLE_COMPILE" in os.environ:
            raise SystemExit("mx.compile compiles nothing here: MLX_DISABLE_COMPILE is set")

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "c64"],
            "default_cases": 100,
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

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return mx.take(t, mx.array(indices, mx.int32), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return mx.take_along_axis(t, mx.array(indices, mx.int32).reshape(dims), axis)

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return mx.put_along_axis(t, mx.array(indices, mx.int32).reshape(source.shape), source, axis)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        if has_mask(items):
            raise Unsupported("it has no operation whose shape depends on cells")
        return t[with_arrays(items, mx.array)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        if OVERRUNS and any(isinstance(item, list) for item in items):
            along = [item for item in spelt_out(items, t.ndim) if item is not None]
            if any(map(leaves_its_axis, along, t.shape)):
                raise Unsupported("it would write outside its buffer: see libraries/mlx/known")
        result = mx.array(t)
        if not has_mask(items):
            result[with_arrays(items, mx.array)] = source
        elif is_one_index(items, t.shape):
            result[mx.array(spelt_out(items, t.ndim)[0])] = source
        else:
            raise Unsupported("an assignment takes a mask only as its one index")
        return result

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        if len(set(sizes)) == 1 and sizes[0] > 0:
            return list(mx.split(t, len(sizes), axis))
        return list(mx.split(t, list(itertools.accumulate(sizes[:-1])), axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: Any, value: int) -> Array:
        if f'"{mode}"' not in str(mx.pad.__doc__) or not before:
            raise Unsupported("it has no such mode, and pads no scalar")
        return mx.pad(
            t, list(zip(before, after, strict=True)), mode, mx.array(scalar_of(self.dtype, value))
        )

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) != 1:
            raise Unsupported("repeat takes one count")
        return mx.repeat(t, counts[0], axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return mx.where(mx.array(mask, mx.bool_).reshape(t.shape), t, other)

    def pointwise(self, t: Array) -> Array:
        """Two kernels, which `mx.compile` makes one of."""
        return ~(~t) if self.dtype == "bool" else -(-t)  # noqa: B002
