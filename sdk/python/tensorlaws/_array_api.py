"""Every operation, through the array API standard."""

from __future__ import annotations

import builtins
import contextlib
import itertools
import math
import struct
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from ._marks import Unsupported, stand_in
from ._namespace import (
    bytes_on_the_host,
    capabilities_of,
    device_named,
    has_standard_of_2024,
    info_of,
)
from ._requests import (
    ALL,
    NAMES,
    Items,
    axes_taken,
    coordinate_at,
    has_mask,
    is_mask,
    our_name,
    spelt_out,
)
from ._wire import WIDTHS, buffer_of

Array = Any
# A longer buffer is handed over as it is, since a list of its numbers would take gigabytes.
MOST_LISTED = 1 << 23
# The types that the standard has, as `struct` reads one of their numbers.
FORMATS = {
    "bool": "?", "i8": "b", "u8": "B", "i16": "h", "i32": "i", "i64": "q",
    "f32": "f", "f64": "d", "c64": "f", "c128": "d",
}  # fmt: skip
# The operations that need a function which not every library has. The last three are NumPy's.
NEEDS = {
    "permute": "permute_dims", "gather": "take_along_axis", "index_select": "take",
    "concat": "concat", "tile": "tile", "repeat": "repeat", "roll": "roll", "flip": "flip",
    "stack": "stack", "triangle": "triu", "exchange": "from_dlpack",
    "pad": "pad", "scatter": "put_along_axis", "split": "split",
}  # fmt: skip
WRITES = ("write", "write_flat", "assign")
HIGHEST_RANK = 6


def defined(holds: bool) -> None:
    """Where our own code reads an argument, the library would never see that it is invalid."""
    if not holds:
        raise Unsupported("the standard does not define such a request")


def from_the_front(position: int, extent: int) -> int:
    defined(-extent <= position < extent)
    return position % extent


def bounded(item: slice, extent: int) -> slice:
    start, stop, backward = item.start or 0, item.stop or 0, (item.step or 1) < 0
    last = max(0, extent - 1) if backward else extent
    if not (-extent <= start <= last and -extent <= stop <= last):
        raise Unsupported("the standard does not define a bound outside its axis")
    return item


@contextlib.contextmanager
def beyond_the_standard(what: str, applies: bool = True) -> Iterator[None]:
    """A library may decline what the standard does not ask of it. What it gives is still judged."""
    try:
        yield
    except (NotImplementedError, TypeError, ValueError, IndexError) as error:
        if not applies:
            raise
        raise Unsupported(
            f"{what} is beyond the standard, and raised {type(error).__name__}"
        ) from error


class ArrayApi:
    """An adapter for the library `xp`. Override what differs, and set what it lacks to None.

    Each operation is the library's own. One that the standard lacks, such as `pad`, is checked if
    the library has NumPy's function for it.
    """

    # Names that start with two underscores cannot clash with the helpers of a subclass.
    xp: Any
    dtype = "f32"
    options: dict[str, Any] = {}
    __placement: dict[str, Any] = {}
    __is_mutable = True
    __splits_by_sizes = False

    def __init__(self, device: str | None = None) -> None:
        if device is not None:
            self.__placement = {"device": device_named(self.xp, device)}
            # A device that is missing fails here, and one that is slow to open does so unhurried.
            self._index([0])

    def _fit_to_library(self) -> list[str]:
        """Switches off each operation that the library cannot serve, and gives notes on that."""
        xp = getattr(self, "xp", None)
        if xp is None:
            return []
        ours = {
            name
            for name in (*NEEDS, *WRITES, "transpose", "replace", "put_copy")
            if getattr(getattr(self, name), "__func__", None) is getattr(ArrayApi, name)
        }
        lacking = {name for name, function in NEEDS.items() if not hasattr(xp, function)}
        # A tensor that is being traced has no cells to hand over.
        lacking |= {"put_copy", *(["exchange"] if getattr(self, "compile", None) else [])}
        notes = []
        if ours & {*WRITES, "replace", "scatter"}:
            probe = self._index([0, 1])
            try:
                probe[0] = 1
            except (TypeError, NotImplementedError, ValueError):
                self.__is_mutable = False
                lacking |= {*WRITES, *(() if hasattr(probe, "at") else ("replace", "scatter"))}
                lacking -= {"put_copy"} if hasattr(probe, "at") else set()
        if not self.__is_mutable:
            notes.append("The library's arrays are immutable, so writes are not checked.")
        if "split" in ours - lacking:
            # NumPy's takes the places to cut, and PyTorch's the sizes.
            with contextlib.suppress(Exception):
                pieces = xp.split(self._index([0, 1, 2, 3]), [1, 3], 0)
                self.__splits_by_sizes = [piece.shape[0] for piece in pieces] == [1, 3]
        if "transpose" in ours and not hasattr(xp, "swapaxes"):
            can_permute = self.permute is not None and "permute" not in ours & lacking
            setattr(self, "transpose", self.__swapped if can_permute else None)  # noqa: B010
        for name in ours & lacking:
            setattr(self, name, None)
        return notes

    def profile(self) -> dict[str, Any]:
        xp = getattr(self, "xp", None)
        return {
            "dtypes": [dtype for dtype in FORMATS if self._has(NAMES[dtype])],
            "max_rank": min(
                capabilities_of(xp).get("max dimensions") or HIGHEST_RANK, HIGHEST_RANK
            ),
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
            "negative_indices": has_standard_of_2024(xp),
            "nans": False,
            "subnormals": False,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def _has(self, name: str) -> bool:
        info = info_of(self.xp)
        return (
            name in info.dtypes(kind=None, **self.__placement) if info else hasattr(self.xp, name)
        )

    def __require(self, capability: str) -> None:
        if not capabilities_of(self.xp).get(capability, True):
            raise Unsupported(f"the library's capabilities() has no {capability}")

    def __require_rank(self, rank: int) -> None:
        if rank > 1 and rank > (capabilities_of(self.xp).get("max dimensions") or rank):
            raise Unsupported("the rank is past the max dimensions of the library's capabilities()")

    def _numbers(self, values: Any) -> list[Any]:
        numbers: list[Any] = memoryview(values).cast("B").cast(FORMATS[self.dtype]).tolist()  # type: ignore[call-overload]
        is_single = FORMATS[self.dtype] == "f"
        if is_single and array("f", numbers).tobytes() != memoryview(values).tobytes():
            raise Unsupported("the standard takes Python numbers, which quiet a signalling NaN")
        return list(map(complex, numbers[::2], numbers[1::2])) if self.dtype[0] == "c" else numbers

    def _number(self, bits: int) -> Any:
        return self._numbers(bits.to_bytes(16, "little"))[0]

    def _bytes(self, cells: Sequence[Array]) -> bytes:
        kind = {"b": bool, "f": float, "c": complex}.get(self.dtype[0], int)
        numbers: list[Any] = list(map(kind, cells))
        if kind is complex:
            numbers = [part for number in numbers for part in (number.real, number.imag)]
        return struct.pack(f"<{len(numbers)}{FORMATS[self.dtype]}", *numbers)

    def __array(self, numbers: Sequence[Any], dims: Sequence[int], dtype: Any) -> Array:
        """From nested lists, so that a fault of `reshape` is laid on no other operation."""
        defined(min(dims, default=0) >= 0 and math.prod(dims) == len(numbers))
        if 0 in dims:
            return self.xp.zeros(tuple(dims), dtype=dtype, **self.__placement)
        nested: Any = numbers
        for extent in reversed(dims):
            nested = [nested[k : k + extent] for k in range(0, len(nested), extent)]
        return self.xp.asarray(nested[0], dtype=dtype, **self.__placement)

    def __indices(self, indices: Sequence[int], dims: Sequence[int]) -> Array:
        info = info_of(self.xp)
        dtype = info.default_dtypes()["indexing"] if info else self.xp.int32
        return self.__array(indices, dims, dtype)

    def _index(self, indices: Sequence[int]) -> Array:
        return self.__indices(indices, [len(indices)])

    def __step(self, name: str) -> Any:
        """A method that another needs, even if its own laws are switched off."""
        return getattr(self, name) or getattr(ArrayApi, name).__get__(self)

    def _at(self, t: Array, axis: int, item: Any) -> Array:
        items = (ALL,) * from_the_front(axis, t.ndim) + (item,)
        return self.__step("subscript")(t, items)

    def __copy(self, t: Array) -> Array:
        """By way of the host, so that a fault of `clone` is laid on no other operation."""
        if getattr(self, "compile", None) or self.values is None:
            return self.__step("clone")(t)
        if self.dtype_of is not None and our_name(self.dtype_of(t)) != self.dtype:
            return t
        cells = memoryview(self.values(t)).tobytes()
        return self.from_values(self.dims(t), buffer_of(self.dtype, cells))

    def _own(self, t: Array) -> Array:
        """The standard lets any function give a view, through which a write reaches its input."""
        return self.__copy(t) if any(getattr(self, name) for name in WRITES) else t

    def __key(self, t: Array, items: Items) -> tuple[Any, bool]:
        """What to index with, and whether the standard defines that."""
        extents = iter(t.shape)
        defined(sum(item is ... for item in items) <= 1)
        key = spelt_out(items, t.ndim)
        self.__require_rank(sum(not isinstance(item, int) for item in key))
        is_standard = True
        for k, item in enumerate(list(key)):
            extent = 1 if item is None else next(extents)
            if isinstance(item, builtins.slice):
                bounded(item, extent)
            elif is_mask(item):
                self.__require("boolean indexing")
                self.__require("data-dependent shapes")
                key[k], is_standard = self.__array(item, [len(item)], self.xp.bool), len(key) == 1
            elif isinstance(item, list):
                others = key[:k] + key[k + 1 :]
                is_new = has_standard_of_2024(self.xp)
                is_standard = is_new and all(isinstance(other, int) for other in others)
                key[k] = self._index(item)
        if has_list(items):
            return (key[0] if len(key) == 1 else tuple(key)), is_standard
        # With integers alone, a library may give a number.
        return (*key, ...), is_standard

    def __tensor_item(self, item: dict[str, Any]) -> Array:
        if is_mask(item):
            self.__require("boolean indexing")
            self.__require("data-dependent shapes")
            return self.__array(item["mask"], item["dims"], self.xp.bool)
        if item["dtype"] == "i64":
            return self.__indices(item["indices"], item["dims"])
        return self.__array(item["indices"], item["dims"], getattr(self.xp, NAMES[item["dtype"]]))

    def __pick_key(self, t: Array, items: Items) -> tuple[Any, bool]:
        """As `__key`. The standard has one mask alone, or an index or an integer for each axis."""
        if not any(isinstance(item, dict) for item in items):
            return self.__key(t, items)
        axis = 0
        for item in spelt_out(items, t.ndim):
            if isinstance(item, builtins.slice):
                defined(axis < t.ndim)
                bounded(item, t.shape[axis])
            axis += axes_taken(item)
        key = [self.__tensor_item(item) if isinstance(item, dict) else item for item in items]
        if has_mask(items):
            return (key[0] if len(key) == 1 else tuple(key)), len(key) == 1
        is_whole = len(items) == t.ndim and all(isinstance(item, int | dict) for item in items)
        return (key[0] if len(key) == 1 else tuple(key)), is_whole and has_standard_of_2024(self.xp)

    def filled(self, dims: list[int], fill: int) -> Array:
        dtype = getattr(self.xp, NAMES[self.dtype])
        return self.xp.full(tuple(dims), self._number(fill), dtype=dtype, **self.__placement)

    def from_values(self, dims: list[int], values: Any) -> Array:
        if len(values) > MOST_LISTED and self.dtype[0] != "c":
            cells = memoryview(values).cast("B").cast(FORMATS[self.dtype], dims)  # type: ignore[call-overload]
            dtype = getattr(self.xp, NAMES[self.dtype])
            return self.xp.asarray(cells, dtype=dtype, copy=True, **self.__placement)
        numbers = self._numbers(values) if values else []
        return self.__array(numbers, dims, getattr(self.xp, NAMES[self.dtype]))

    def dims(self, t: Array) -> list[int]:
        return list(t.shape)

    def dtype_of(self, t: Array) -> str:
        if type(self).from_values is ArrayApi.from_values:
            wanted = getattr(self.xp, NAMES[self.dtype])
        else:
            # A subclass may hold its cells in any type.
            types = vars(self).setdefault("_types_made", {})
            if self.dtype not in types:
                cell = buffer_of(self.dtype, bytes(WIDTHS[self.dtype]))
                types[self.dtype] = getattr(self.from_values([1], cell), "dtype", None)
            wanted = types[self.dtype]
        return self.dtype if wanted is None or t.dtype == wanted else str(t.dtype)

    def values(self, t: Array) -> bytes:
        if 0 in t.shape:
            return b""
        return bytes_on_the_host(t) or self._bytes(
            [t[at] for at in itertools.product(*map(range, t.shape))]
        )

    def read(self, t: Array, at: list[int]) -> int:
        defined(len(at) == t.ndim)
        return int.from_bytes(self.values(t[(*at, ...)]), "little")

    def read_flat(self, t: Array, index: int) -> int:
        return int(self.__step("read")(t, coordinate_of(t, index)))

    def write(self, t: Array, at: list[int], value: int) -> None:
        defined(len(at) == t.ndim)
        cell = buffer_of(self.dtype, value.to_bytes(WIDTHS[self.dtype], "little"))
        t[tuple(at)] = self.from_values([], cell)

    def write_flat(self, t: Array, index: int, value: int) -> None:
        self.__step("write")(t, coordinate_of(t, index), value)

    def assign(self, target: Array, source: Array) -> None:
        defined(target.shape == source.shape)
        target[...] = source

    def clone(self, t: Array) -> Array:
        return self.xp.asarray(t, copy=True)

    def reshape(self, t: Array, dims: list[int]) -> Array:
        self.__require_rank(len(dims))
        return self.xp.reshape(t, tuple(dims))

    def permute(self, t: Array, axes: list[int]) -> Array:
        return self.xp.permute_dims(t, tuple(from_the_front(axis, t.ndim) for axis in axes))

    def transpose(self, t: Array, a: int, b: int) -> Array:
        if not hasattr(self.xp, "swapaxes"):
            return self.__swapped(t, a, b)
        with beyond_the_standard("swapaxes"):
            return self.xp.swapaxes(t, a, b)

    @stand_in
    def __swapped(self, t: Array, a: int, b: int) -> Array:
        axes = list(range(t.ndim))
        if axes:
            axes[a], axes[b] = axes[b], axes[a]
        return self.permute(t, axes)

    def broadcast_to(self, t: Array, dims: list[int]) -> Array:
        self.__require_rank(len(dims))
        return self.xp.broadcast_to(t, tuple(dims))

    def slice(self, t: Array, axis: int, start: int | None, stop: int | None, step: int) -> Array:
        return self._at(t, axis, builtins.slice(start, stop, step))

    def narrow(self, t: Array, axis: int, start: int, length: int) -> Array:
        first = start + t.shape[axis] if start < 0 else start
        defined(first >= 0 and length >= 0)
        return self._at(t, axis, builtins.slice(first, first + length, 1))

    def select(self, t: Array, axis: int, index: int) -> Array:
        return self._at(t, axis, index)

    def squeeze(self, t: Array, axis: int) -> Array:
        return self.xp.squeeze(t, axis=axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        self.__require_rank(t.ndim + 1)
        return self.xp.expand_dims(t, axis=axis)

    def flip(self, t: Array, axis: int) -> Array:
        return self.xp.flip(t, axis=axis)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return self._own(self.xp.take(t, self._index(indices), axis=axis))

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        index = self.__indices(indices, dims)
        return self._own(self.xp.take_along_axis(t, index, axis=axis))

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        index = self.__indices(indices, source.shape)
        result = self.__copy(t) if self.__is_mutable else t
        with beyond_the_standard("put_along_axis"):
            if not self.__is_mutable:
                return self.xp.put_along_axis(result, index, source, axis, inplace=False)
            self.xp.put_along_axis(result, index, source, axis)
        return result

    def subscript(self, t: Array, items: Items) -> Array:
        key, is_standard = self.__key(t, items)
        with beyond_the_standard("this use of an array as an index", not is_standard):
            result = t[key]
        return self._own(result) if has_list(items) else result

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        key, is_standard = self.__key(t, items)
        result = self.__copy(t) if self.__is_mutable else t
        is_plain = is_standard if has_mask(items) else not has_list(items) and None not in items
        with beyond_the_standard("to assign by an array or a new axis", not is_plain):
            if not self.__is_mutable:
                return result.at[key].set(source)
            result[key] = source
        return result

    def pick(self, t: Array, items: Items) -> Array:
        key, is_standard = self.__pick_key(t, items)
        with beyond_the_standard("this use of an array as an index", not is_standard):
            result = t[key]
        return self._own(result)

    def put(self, t: Array, items: Items, source: Array) -> None:
        key, is_standard = self.__pick_key(t, items)
        is_basic = not any(item is None or isinstance(item, dict) for item in items)
        is_plain = is_standard and source.ndim == 0 if has_mask(items) else is_basic
        with beyond_the_standard("to assign by an array or a new axis", not is_plain):
            t[key] = source

    def put_copy(self, t: Array, items: Items, source: Array) -> Array:
        with beyond_the_standard("at"):
            return t.at[self.__pick_key(t, items)[0]].set(source)

    def triangle(self, t: Array, upper: bool, diagonal: int) -> Array:
        return self._own((self.xp.triu if upper else self.xp.tril)(t, k=diagonal))

    def exchange(self, t: Array) -> Array:
        try:
            with beyond_the_standard("DLPack for every tensor"):
                result = self.xp.from_dlpack(t)
        except BufferError as error:
            raise Unsupported("the standard lets a library decline to export a tensor") from error
        return self._own(result)

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        defined(min(sizes, default=-1) >= 0 and sum(sizes) == t.shape[axis])
        with beyond_the_standard("split"):
            cuts = list(itertools.accumulate(sizes[:-1]))
            return list(self.xp.split(t, sizes if self.__splits_by_sizes else cuts, axis))

    def concat(self, tensors: list[Array], axis: int) -> Array:
        return self._own(self.xp.concat(tensors, axis=axis))

    def stack(self, tensors: list[Array], axis: int) -> Array:
        self.__require_rank(tensors[0].ndim + 1)
        return self._own(self.xp.stack(tensors, axis=axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        extra = {"constant_values": self._number(value)} if mode == "constant" else {}
        with beyond_the_standard(f"a pad by {mode}"):
            result = self.xp.pad(t, tuple(zip(before, after, strict=True)), mode=mode, **extra)
        return self._own(result)

    def tile(self, t: Array, counts: list[int]) -> Array:
        return self._own(self.xp.tile(t, tuple(counts)))

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) == 1:
            return self._own(self.xp.repeat(t, counts[0], axis=axis))
        self.__require("data-dependent shapes")
        return self._own(self.xp.repeat(t, self._index(counts), axis=axis))

    def roll(self, t: Array, axis: int, shift: int) -> Array:
        return self._own(self.xp.roll(t, shift, axis=axis))

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        chosen = self.__array(mask, t.shape, self.xp.bool)
        return self._own(self.xp.where(chosen, t, other))

    def pointwise(self, t: Array) -> Array:
        return self._own(self.xp.logical_and(t, t) if self.dtype == "bool" else t * 1)


def has_list(items: Items) -> bool:
    return any(isinstance(item, list) for item in items)


def coordinate_of(t: Array, index: int) -> list[int]:
    return coordinate_at(t.shape, from_the_front(index, math.prod(t.shape)))
