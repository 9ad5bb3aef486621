"""Every operation, through the array API standard."""

from __future__ import annotations

import builtins
import importlib.util
import itertools
import math
import struct
from collections.abc import Sequence
from typing import Any

from ._requests import ALL, NAMES, Items, positions_of, spelt_out

Array = Any
# The types that the standard has, as `struct` reads one of their numbers.
FORMATS = {
    "bool": "?", "i8": "b", "u8": "B", "i16": "h", "i32": "i", "i64": "q",
    "f32": "f", "f64": "d", "c64": "f", "c128": "d",
}  # fmt: skip
# The functions that only some versions of the standard have, and the operations that need each.
NEEDS = {
    "permute_dims": "permute transpose", "take_along_axis": "gather scatter", "concat": "concat",
    "tile": "tile", "repeat": "repeat", "roll": "roll", "flip": "flip", "stack": "stack",
}  # fmt: skip


def bounded(item: slice, extent: int) -> slice:
    start, stop, backward = item.start or 0, item.stop or 0, (item.step or 1) < 0
    last = max(0, extent - 1) if backward else extent
    if not (-extent <= start <= last and -extent <= stop <= last):
        raise NotImplementedError("the standard does not define a bound outside its axis")
    return item


def padded(position: int, extent: int, mode: str) -> int:
    if mode == "edge" or extent == 1:
        return min(max(position, 0), extent - 1)
    if mode == "wrap":
        return position % extent
    return extent - 1 - abs(position % (2 * extent - 2) - (extent - 1))


class ArrayApi:
    """An adapter for the library `xp`. Override what differs, and set what it lacks to None.

    It sends no request that the standard leaves undefined. An operation that the standard lacks is
    put together from others: a `pad`, for one, from `concat` and `take`.
    """

    edition = 2
    xp: Any
    dtype = "f32"
    options: dict[str, Any] = {}

    def __init_subclass__(cls) -> None:
        if "xp" not in vars(cls):
            return
        for function, operations in NEEDS.items():
            for name in operations.split():
                if not hasattr(cls.xp, function) and getattr(cls, name) is getattr(ArrayApi, name):
                    setattr(cls, name, None)

    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": [dtype for dtype in FORMATS if self._has(NAMES[dtype])],
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
            "negative_indices": getattr(self.xp, "__array_api_version__", "2024") >= "2024",
            "wide_pads": True,
            "nans": False,
            "subnormals": False,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def _has(self, name: str) -> bool:
        info = getattr(self.xp, "__array_namespace_info__", None)
        return name in info().dtypes() if info else hasattr(self.xp, name)

    def _numbers(self, values: Any) -> list[Any]:
        numbers: list[Any] = memoryview(values).cast("B").cast(FORMATS[self.dtype]).tolist()  # type: ignore[call-overload]
        return list(map(complex, numbers[::2], numbers[1::2])) if self.dtype[0] == "c" else numbers

    def _number(self, bits: int) -> Any:
        return self._numbers(bits.to_bytes(16, "little"))[0]

    def _bytes(self, cells: Sequence[Array]) -> bytes:
        kind = {"b": bool, "f": float, "c": complex}.get(self.dtype[0], int)
        numbers: list[Any] = list(map(kind, cells))
        if kind is complex:
            numbers = [part for number in numbers for part in (number.real, number.imag)]
        return struct.pack(f"<{len(numbers)}{FORMATS[self.dtype]}", *numbers)

    def _index(self, indices: Sequence[int]) -> Array:
        info = getattr(self.xp, "__array_namespace_info__", None)
        dtype = info().default_dtypes()["indexing"] if info else self.xp.int32
        return self.xp.asarray(indices, dtype=dtype)

    def _at(self, t: Array, axis: int, item: Any) -> Array:
        return self.subscript(t, (ALL,) * (axis % t.ndim) + (item,))

    def _own(self, t: Array) -> Array:
        """The standard lets any function give a view, through which a write reaches its input."""
        return self.clone(t) if self.write is not None or self.assign is not None else t

    def _placed(self, t: Array, places: Array, source: Array) -> Array:
        """`t`, with each cell of `source` at its flat position in `places`."""
        xp, count = self.xp, math.prod(t.shape)
        flat = xp.reshape(places, (math.prod(places.shape),))
        order = list(range(count))
        for k in range(flat.shape[0]):
            order[int(flat[k])] = count + k
        both = self.concat([self.reshape(t, [count]), self.reshape(source, [flat.shape[0]])], 0)
        return self.reshape(self.index_select(both, 0, order), list(t.shape))

    def _numbered(self, t: Array) -> Array:
        return self.xp.reshape(self._index(range(math.prod(t.shape))), t.shape)

    def filled(self, dims: list[int], fill: int) -> Array:
        return self.xp.full(
            tuple(dims), self._number(fill), dtype=getattr(self.xp, NAMES[self.dtype])
        )

    def from_values(self, dims: list[int], values: Any) -> Array:
        flat = self.xp.asarray(
            self._numbers(values) if values else [], dtype=getattr(self.xp, NAMES[self.dtype])
        )
        return self.xp.reshape(flat, tuple(dims))

    def dims(self, t: Array) -> list[int]:
        return list(t.shape)

    def values(self, t: Array) -> bytes:
        if 0 in t.shape:
            return b""
        # The standard's one way to hand over many cells needs a second library to take them.
        if hasattr(t, "__dlpack__") and importlib.util.find_spec("numpy"):
            import numpy as np

            return np.from_dlpack(self.clone(t)).tobytes()
        return self._bytes([t[at] for at in itertools.product(*map(range, t.shape))])

    def read(self, t: Array, at: list[int]) -> int:
        return int.from_bytes(self.values(t[(*at, ...)]), "little")

    def read_flat(self, t: Array, index: int) -> int:
        return self.read(t, coordinate_of(t, index))

    def write(self, t: Array, at: list[int], value: int) -> None:
        t[tuple(at)] = self.filled([], value)

    def write_flat(self, t: Array, index: int, value: int) -> None:
        self.write(t, coordinate_of(t, index), value)

    def assign(self, target: Array, source: Array) -> None:
        target[...] = source

    def clone(self, t: Array) -> Array:
        return self.xp.asarray(t, copy=True)

    def reshape(self, t: Array, dims: list[int]) -> Array:
        return self.xp.reshape(t, tuple(dims))

    def permute(self, t: Array, axes: list[int]) -> Array:
        return self.xp.permute_dims(t, tuple(axis % t.ndim for axis in axes))

    def transpose(self, t: Array, a: int, b: int) -> Array:
        axes = list(range(t.ndim))
        if axes:
            axes[a], axes[b] = axes[b], axes[a]
        return self.permute(t, axes)

    def broadcast_to(self, t: Array, dims: list[int]) -> Array:
        return self.xp.broadcast_to(t, tuple(dims))

    def slice(self, t: Array, axis: int, start: int | None, stop: int | None, step: int) -> Array:
        return self._at(t, axis, builtins.slice(start, stop, step))

    def narrow(self, t: Array, axis: int, start: int, length: int) -> Array:
        first = start + t.shape[axis] if start < 0 else start
        return self.slice(t, axis, first, first + length, 1)

    def select(self, t: Array, axis: int, index: int) -> Array:
        return self._at(t, axis, index)

    def squeeze(self, t: Array, axis: int) -> Array:
        return self.xp.squeeze(t, axis=axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        return self.xp.expand_dims(t, axis=axis)

    def flip(self, t: Array, axis: int) -> Array:
        return self.xp.flip(t, axis=axis)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return self._own(self.xp.take(t, self._index(indices), axis=axis))

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        index = self.xp.reshape(self._index(indices), tuple(dims))
        return self._own(self.xp.take_along_axis(t, index, axis=axis))

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return self._placed(
            t, self.gather(self._numbered(t), axis, list(source.shape), indices), source
        )

    def subscript(self, t: Array, items: Items) -> Array:
        extents = iter(t.shape)
        basic: list[Any] = []
        picked = None
        for item in spelt_out(items, t.ndim):
            extent = 1 if item is None else next(extents)
            if isinstance(item, list):
                picked = sum(not isinstance(other, int) for other in basic), positions_of(item)
            basic.append(
                ALL
                if isinstance(item, list)
                else bounded(item, extent)
                if isinstance(item, builtins.slice)
                else item
            )
        view = t[(*basic, ...)]
        return self.index_select(view, *picked) if picked else view

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        places = self.subscript(self._numbered(t), items)
        if self.assign is None or any(item is None or isinstance(item, list) for item in items):
            return self._placed(t, places, source)
        result = self.clone(t)
        result[(*spelt_out(items, t.ndim), ...)] = source
        return result

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        ends = itertools.accumulate(sizes)
        return [
            self.slice(t, axis, end - size, end, 1) for end, size in zip(ends, sizes, strict=True)
        ]

    def concat(self, tensors: list[Array], axis: int) -> Array:
        return self._own(self.xp.concat(tensors, axis=axis))

    def stack(self, tensors: list[Array], axis: int) -> Array:
        return self._own(self.xp.stack(tensors, axis=axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        for axis, (extent, ahead, behind) in enumerate(zip(t.shape, before, after, strict=True)):
            if (ahead or behind) and mode == "constant":
                ends = [
                    self.filled([*t.shape[:axis], n, *t.shape[axis + 1 :]], value)
                    for n in (ahead, behind)
                ]
                t = self.concat([ends[0], t, ends[1]], axis)
            elif ahead or behind:
                t = self.index_select(
                    t, axis, [padded(k, extent, mode) for k in range(-ahead, extent + behind)]
                )
        return self._own(t)

    def tile(self, t: Array, counts: list[int]) -> Array:
        return self._own(self.xp.tile(t, tuple(counts)))

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        return self._own(
            self.xp.repeat(t, counts[0] if len(counts) == 1 else self._index(counts), axis=axis)
        )

    def roll(self, t: Array, axis: int, shift: int) -> Array:
        return self._own(self.xp.roll(t, shift, axis=axis))

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        chosen = self.xp.reshape(self.xp.asarray(mask, dtype=self.xp.bool), t.shape)
        return self._own(self.xp.where(chosen, t, other))

    def pointwise(self, t: Array) -> Array:
        return self._own(self.xp.logical_and(t, t) if self.dtype == "bool" else t * 1)


def coordinate_of(t: Array, index: int) -> list[int]:
    return [index // math.prod(t.shape[k + 1 :]) % extent for k, extent in enumerate(t.shape)]
