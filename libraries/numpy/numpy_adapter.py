"""NumPy as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorlaws import Unsupported

Tensor = Any
VIEWS = (
    "permute",
    "transpose",
    "broadcast_to",
    "slice",
    "select",
    "squeeze",
    "unsqueeze",
    "flip",
    "split",
    "subscript",
)


DTYPES = {
    "bool": "?", "i8": "i1", "u8": "u1", "i16": "i2", "i32": "i4", "i64": "i8",
    "f16": "f2", "f32": "f4", "f64": "f8", "c64": "c8", "c128": "c16",
}  # fmt: skip


def bits(scalar: Any) -> int:
    return int.from_bytes(scalar.tobytes(), "little")


def whole(t: Tensor, at: list[int]) -> tuple[int, ...]:
    if len(at) < t.ndim:
        raise Unsupported("a short coordinate names a subarray")
    return tuple(at)


def index(indices: list[int], dims: Any) -> Tensor:
    if min(dims, default=0) < 0:
        raise Unsupported("reshape reads any negative extent as -1")
    return np.array(indices, np.intp).reshape(dims)


def not_vast(t: Tensor, counts: Sequence[int] = ()) -> Tensor:
    """Avoids a defect that would cost a deadline each time: see libraries/numpy/known."""
    factors = [*t.shape, *counts]
    if 0 in factors and math.prod(factor for factor in factors if factor > 0) > 1 << 24:
        raise Unsupported("the work on an empty array grows with its other extents")
    return t


def keeping_an_array(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """With integers alone, NumPy would give a number."""
    return items if any(item is ... for item in items) else (*items, ...)


class Adapter:
    dtype = np.dtype("f4")
    order: Any = "C"

    @staticmethod
    def profile() -> dict[str, Any]:
        return {
            "aliasing": dict.fromkeys(VIEWS, "always"),
            "overlapping_assign": True,
            "wide_pads": True,
            "dtypes": list(DTYPES),
            "options": {"order": ["C", "F"]},
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype = np.dtype(DTYPES[dtype])
        self.order = options.get("order", "C")

    def cell(self, value: int) -> Tensor:
        """As an array, since a Python number would quiet a NaN."""
        return np.frombuffer(value.to_bytes(self.dtype.itemsize, "little"), self.dtype).reshape(())

    def filled(self, dims: list[int], fill: int) -> Tensor:
        return np.full(dims, self.cell(fill), order=self.order)

    def from_values(self, dims: list[int], values: Any) -> Tensor:
        if min(dims, default=0) < 0:
            raise Unsupported("reshape reads any negative extent as -1")
        return np.frombuffer(values, self.dtype).reshape(dims).copy(self.order)

    def dims(self, t: Tensor) -> list[int]:
        return list(t.shape)

    def numel(self, t: Tensor) -> int:
        return int(t.size)

    def dtype_of(self, t: Tensor) -> object:
        return t.dtype

    def values(self, t: Tensor) -> bytes:
        return bytes(t.tobytes())

    def read(self, t: Tensor, at: list[int]) -> int:
        return bits(t[whole(t, at)])

    def read_flat(self, t: Tensor, index: int) -> int:
        return bits(t.flat[index])

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        t[whole(t, at)] = self.cell(value)

    def write_flat(self, t: Tensor, index: int, value: int) -> None:
        t.flat[index] = self.cell(value)

    def assign(self, target: Tensor, source: Tensor) -> None:
        np.copyto(target, source)
        if target.shape != source.shape:
            raise Unsupported("an assignment broadcasts its source")

    def clone(self, t: Tensor) -> Tensor:
        return t.copy(self.order)

    def reshape(self, t: Tensor, dims: list[int]) -> Tensor:
        if min(dims, default=0) < -1:
            raise Unsupported("reshape reads any negative extent as -1")
        return t.reshape(dims)

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        return t.transpose(axes)

    def transpose(self, t: Tensor, a: int, b: int) -> Tensor:
        return t.swapaxes(a, b)

    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        return np.broadcast_to(t, dims)

    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        return np.moveaxis(np.moveaxis(t, axis, 0)[start:stop:step], 0, axis)

    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return np.moveaxis(t, axis, 0)[index, ...]

    def squeeze(self, t: Tensor, axis: int) -> Tensor:
        if t.ndim == 0 and axis in (0, -1):
            raise Unsupported("a scalar takes axis 0 or -1")
        return t.squeeze(axis)

    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        return np.expand_dims(t, axis)

    def flip(self, t: Tensor, axis: int) -> Tensor:
        return np.flip(t, axis)

    def index_select(self, t: Tensor, axis: int, indices: list[int]) -> Tensor:
        return not_vast(t).take(index(indices, [len(indices)]), axis)

    def gather(self, t: Tensor, axis: int, dims: list[int], indices: list[int]) -> Tensor:
        return np.take_along_axis(not_vast(t), index(indices, dims), axis)

    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        result = not_vast(t).copy("K")
        np.put_along_axis(result, index(indices, source.shape), source, axis)
        return result

    def subscript(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        return t[keeping_an_array(items)]

    def replace(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> Tensor:
        result = t.copy("K")
        result[keeping_an_array(items)] = source
        return result

    def split(self, t: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
        if (
            not sizes
            or min(sizes) < 0
            or (-t.ndim <= axis < t.ndim and sum(sizes) != t.shape[axis])
        ):
            raise Unsupported("split takes the places to cut, and clamps them")
        return np.split(t, list(itertools.accumulate(sizes[:-1])), axis)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return np.concatenate(tensors, axis)

    def stack(self, tensors: list[Tensor], axis: int) -> Tensor:
        return np.stack(tensors, axis)

    def pad(self, t: Tensor, before: list[int], after: list[int], mode: Any, value: int) -> Tensor:
        if len(before) == len(after) == 1 != t.ndim or len(before) == len(after) == t.ndim == 0:
            raise Unsupported("one pair of widths serves every axis, and none is an error")
        widths = list(zip(before, after, strict=True))
        extra: dict[str, Any] = {"constant_values": self.cell(value)} if mode == "constant" else {}
        return np.pad(t, widths, mode, **extra)

    def tile(self, t: Tensor, counts: list[int]) -> Tensor:
        return np.tile(not_vast(t, counts), counts)

    def repeat(self, t: Tensor, axis: int, counts: list[int]) -> Tensor:
        return not_vast(t, [max(counts, default=1)]).repeat(index(counts, [len(counts)]), axis)

    def roll(self, t: Tensor, axis: int, shift: int) -> Tensor:
        return np.roll(t, shift, axis)

    def where(self, t: Tensor, mask: list[bool], other: Tensor) -> Tensor:
        return np.where(np.array(mask, bool).reshape(t.shape), t, other)

    def pointwise(self, t: Tensor) -> Tensor:
        return np.asarray(t * self.dtype.type(1))
