"""dask.array, with its chunks as options. Each tensor is computed only when it is looked at."""

from __future__ import annotations

import pickle
import tempfile
from typing import Any

import dask
import dask.array as da
import numpy as np

from tensorlaws import ArrayApi, Unsupported, chunks
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    spelt_out,
    with_arrays,
)

Array = Any
Items = tuple[Any, ...]
MOST_CHUNKS = 5000
INDEX_DTYPES = ["i64", "i32", "i16", "i8", "u8"]
dask.config.set(scheduler="synchronous")


def arrays_in(items: Items) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)]


def is_whole_mask(t: Array, items: Items) -> bool:
    return (
        len(items) == len(arrays_in(items)) == 1
        and "mask" in items[0]
        and len(items[0]["dims"]) == t.ndim
    )


def at_points(t: Array, items: Items) -> Array:
    """`vindex` puts the shape of the indices first, even where they stand side by side."""
    arrays = arrays_in(items)
    if None in items or any("mask" in array for array in arrays):
        raise Unsupported("vindex takes no mask and no new axis")
    result = t.vindex[with_arrays(items)]
    places = [k for k, item in enumerate(items) if isinstance(item, int | dict)]
    if places[-1] - places[0] >= len(places):
        return result
    place = places[0] + (t.ndim - len(items) if ... in items[: places[0]] else 0)
    rank = max(len(array["dims"]) for array in arrays)
    return da.moveaxis(result, range(rank), range(place, place + rank))


def without_new_axes(t: Array, items: Items, source: Array) -> tuple[Items, Array]:
    """An assignment takes none. Each stands for an axis of the source whose extent is 1."""
    if None not in items:
        return items, source
    axes = [item for item in spelt_out(items, t.ndim) if not isinstance(item, int)]
    cuts = [0 if item is None else slice(None) for item in axes[len(axes) - source.ndim :]]
    return tuple(item for item in items if item is not None), source[tuple(cuts)]


def with_known_shape(t: Array) -> Array:
    """A lazy mask leaves an extent unknown."""
    return t.compute_chunk_sizes() if np.isnan(t.shape).any() else t


def checked_size(t: Array) -> Array:
    if t.npartitions > MOST_CHUNKS:
        raise Unsupported(f"over {MOST_CHUNKS} chunks take too long to compute")
    return t


class Adapter(ArrayApi):
    xp = da
    write = write_flat = assign = read = read_flat = gather = scatter = put = None  # type: ignore[assignment]

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            "options": chunks.OPTIONS
            | {
                # A mask, for one, leaves chunks with no cells.
                "empty_chunk": [False, True],
                "index": ["numpy", "dask"],
                "index_dtype": INDEX_DTYPES,
                "index_layout": LAYOUTS,
                "vindex": [False, True],
                "route": ["numpy", "store", "pickle", "npy_stack"],
                "host_layout": LAYOUTS[:4],
            },
            "index_dtypes": INDEX_DTYPES,
            "aliasing": "never",
            "wide_pads": True,
            "nans": True,
            "subnormals": True,
        }

    def _chunked(self, array: Any) -> Array:
        sizes = da.core.normalize_chunks(
            chunks.chunks_for(array.shape, self.options, 12), array.shape
        )
        if self.options.get("empty_chunk"):
            sizes = tuple((one[0], 0, *one[1:]) if len(one) > 1 else one for one in sizes)
        return da.from_array(array, sizes, name=False)

    def _as_index(self, array: Any) -> Any:
        return self._chunked(array) if self.options.get("index") == "dask" else array

    def from_values(self, dims: list[int], values: Any) -> Array:
        return self._chunked(array_of(self.dtype, dims, values))

    def filled(self, dims: list[int], fill: int) -> Array:
        return self._chunked(np.full(dims, scalar_of(self.dtype, fill)))

    def values(self, t: Array) -> bytes:
        array = np.asarray(checked_size(t).compute())
        if (array.shape, array.dtype) != (t.shape, t.dtype):
            raise RuntimeError(f"{t.dtype} {t.shape} is computed as {array.dtype} {array.shape}")
        return array.tobytes()

    def clone(self, t: Array) -> Array:
        return t.copy()

    def reshape(self, t: Array, dims: list[int]) -> Array:
        try:
            return t.reshape(dims)
        except NotImplementedError:
            raise Unsupported("a reshape only merges or splits axes") from None

    def permute(self, t: Array, axes: list[int]) -> Array:
        return t.transpose(axes)

    def transpose(self, t: Array, a: int, b: int) -> Array:
        return da.swapaxes(t, a, b)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return da.take(t, self._as_index(index_of(indices, [len(indices)], self.options)), axis)

    def subscript(self, t: Array, items: Items) -> Array:
        return with_known_shape(t[with_arrays(items, self._as_index)])

    def pick(self, t: Array, items: Items) -> Array:
        arrays = arrays_in(items)
        is_plain = sum(len(array["dims"]) for array in arrays) == 1 or is_whole_mask(t, items)
        has_choice = None not in items and all("indices" in array for array in arrays)
        if is_plain and not (has_choice and self.options.get("vindex", False)):
            return with_known_shape(t[with_arrays(items, self._as_index)])
        return at_points(t, items)

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        if any(item is None for item in items):
            raise Unsupported("an assignment takes no new axis")
        result = t.copy()
        result[with_arrays(items, self._as_index)] = source
        return result

    def put_copy(self, t: Array, items: Items, source: Array) -> Array:
        if is_whole_mask(t, items) and source.ndim == 0:
            result = t.copy()
            result[with_arrays(items, self._chunked)[0]] = source
            return result
        if [len(array["dims"]) for array in arrays_in(items)] not in ([], [1]):
            raise Unsupported("an assignment takes one vector, or a whole mask and a scalar")
        return Adapter.replace(self, t, *without_new_axes(t, items, source))

    def triangle(self, t: Array, upper: bool, diagonal: int) -> Array:
        return (da.triu if upper else da.tril)(t, diagonal)

    def exchange(self, t: Array) -> Array:
        route, layout = self.options.get("route", "numpy"), self.options.get("host_layout", "dense")
        if route == "pickle":
            return pickle.loads(pickle.dumps(t))
        checked_size(t)
        if route == "numpy":
            return self._chunked(laid_out(np.asarray(t), layout))
        if route == "store":
            host = laid_out(np.ones(t.shape, t.dtype), layout)
            da.store(t, host)
            return self._chunked(host)
        if t.ndim == 0:
            raise Unsupported("a stack of files needs an axis")
        with tempfile.TemporaryDirectory() as folder:
            da.to_npy_stack(folder, t)
            return da.from_npy_stack(folder, mmap_mode=None).persist()

    def concat(self, tensors: list[Array], axis: int) -> Array:
        return da.concatenate(tensors, axis)

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        if not before:
            raise Unsupported("a scalar takes no widths")
        extra = {"constant_values": scalar_of(self.dtype, value)[()]} if mode == "constant" else {}
        return da.pad(t, list(zip(before, after, strict=True)), mode, **extra)

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) != 1:
            raise Unsupported("repeat takes one count")
        return da.repeat(t, counts[0], axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return da.where(self._chunked(mask_of(mask, t.shape, self.options)), t, other)

    def pointwise(self, t: Array) -> Array:
        return t.map_blocks(np.copy)
