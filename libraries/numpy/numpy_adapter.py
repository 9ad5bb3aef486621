"""NumPy as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

import io
import itertools
import math
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorlaws import Unsupported
from tensorlaws.numpy_cells import LAYOUTS, index_of, mask_of, with_arrays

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


def apart(out: Tensor, *inputs: Tensor) -> Tensor:
    if out is not None and any(np.may_share_memory(out, t) for t in inputs):
        raise Unsupported("a join writes each input before it reads the next")
    return out


def through_a_file(t: Tensor) -> Tensor:
    file = io.BytesIO()
    np.save(file, t)
    file.seek(0)
    return np.load(file)


def through_dlpack(t: Tensor) -> Tensor:
    if not np.from_dlpack(np.zeros(1)).flags.writeable:
        raise Unsupported("older NumPy makes each array that comes by DLPack read-only")
    return np.from_dlpack(t)


ROUTES: dict[str, Any] = {
    "buffer": lambda t: np.asarray(memoryview(t)),
    "dlpack": through_dlpack,
    "pickle": lambda t: pickle.loads(pickle.dumps(t, 5)),
    "file": through_a_file,
}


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
    options: dict[str, Any] = {}

    @staticmethod
    def profile() -> dict[str, Any]:
        return {
            "aliasing": dict.fromkeys(VIEWS, "always"),
            "overlapping_assign": True,
            "wide_pads": True,
            "integers_as_indices": True,
            "index_dtypes": ["i64", "i32", "i16", "i8", "u8"],
            "dtypes": list(DTYPES),
            "options": {
                "order": ["C", "F"],
                "index_dtype": ["i64", "i32", "i8"],
                "index_layout": list(LAYOUTS),
                "route": list(ROUTES),
            },
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype = np.dtype(DTYPES[dtype])
        self.order = options.get("order", "C")
        self.options = options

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

    def index_select(self, t: Tensor, axis: int, indices: list[int], out: Tensor = None) -> Tensor:
        return not_vast(t).take(index_of(indices, [len(indices)], self.options), axis, out)

    def gather(self, t: Tensor, axis: int, dims: list[int], indices: list[int]) -> Tensor:
        return np.take_along_axis(not_vast(t), index_of(indices, dims, self.options), axis)

    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        result = not_vast(t).copy("K")
        np.put_along_axis(result, index_of(indices, source.shape, self.options), source, axis)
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

    def concat(self, tensors: list[Tensor], axis: int, out: Tensor = None) -> Tensor:
        return np.concatenate(tensors, axis, out=apart(out, *tensors))

    def stack(self, tensors: list[Tensor], axis: int, out: Tensor = None) -> Tensor:
        return np.stack(tensors, axis, out=apart(out, *tensors))

    def pad(self, t: Tensor, before: list[int], after: list[int], mode: Any, value: int) -> Tensor:
        if len(before) == len(after) == 1 != t.ndim or len(before) == len(after) == t.ndim == 0:
            raise Unsupported("one pair of widths serves every axis, and none is an error")
        widths = list(zip(before, after, strict=True))
        extra: dict[str, Any] = {"constant_values": self.cell(value)} if mode == "constant" else {}
        return np.pad(t, widths, mode, **extra)

    def tile(self, t: Tensor, counts: list[int]) -> Tensor:
        return np.tile(not_vast(t, counts), counts)

    def repeat(self, t: Tensor, axis: int, counts: list[int]) -> Tensor:
        return not_vast(t, [max(counts, default=1)]).repeat(
            index_of(counts, [len(counts)], self.options), axis
        )

    def roll(self, t: Tensor, axis: int, shift: int) -> Tensor:
        return np.roll(t, shift, axis)

    def where(self, t: Tensor, mask: list[bool], other: Tensor) -> Tensor:
        return np.where(mask_of(mask, t.shape, self.options), t, other)

    def pointwise(self, t: Tensor, out: Tensor = None) -> Tensor:
        return np.asarray(np.multiply(t, self.dtype.type(1), out=out))

    def pick(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        return t[with_arrays(items)]

    def put(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> None:
        t[with_arrays(items)] = source

    def put_copy(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> Tensor:
        result = t.copy("K")
        result[with_arrays(items)] = source
        return result

    def triangle(self, t: Tensor, upper: bool, diagonal: int) -> Tensor:
        return (np.triu if upper else np.tril)(not_vast(t), diagonal)

    def exchange(self, t: Tensor) -> Tensor:
        return ROUTES[self.options.get("route", "buffer")](t)
