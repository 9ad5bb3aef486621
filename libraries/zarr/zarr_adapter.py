"""Zarr's Array in a memory store, with its chunks, shards and codecs as options."""

from __future__ import annotations

import pickle
import tempfile
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import zarr
from zarr.codecs import ShardingCodec, TransposeCodec
from zarr.core.buffer.cpu import NDBuffer

from tensorlaws import Unsupported, chunks, stand_in
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    dtype_of,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    spelt_out,
    with_arrays,
)

Array = Any
Items = tuple[Any, ...]
INDEX_DTYPES = ["i64", "i32", "i16", "i8", "u8"]
zarr.config.set({"array.rectilinear_chunks": True})
warnings.filterwarnings("ignore", "Combining a `sharding_indexed` codec")


class Selection(NamedTuple):
    indexed: Any
    key: Any
    # The method that reads `indexed[key]` into a buffer.
    get: Callable[..., Any]


def picked_shape(t: Array, items: Items) -> Any:
    return np.broadcast_to(0, t.shape)[with_arrays(items)].shape


def along(t: Array, axis: int, item: Any) -> Items:
    return (*[slice(None)] * (axis % t.ndim), item)


def coordinates(axis: int, index: Any) -> Items:
    grid = list(np.indices(index.shape, sparse=True))
    grid[axis] = index
    return tuple(grid)


def is_outer(key: Items) -> bool:
    """Whether the arrays stand side by side and each varies along its own axis, as in `np.ix_`."""
    arrays = [item for item in key if isinstance(item, np.ndarray)]
    places = [k for k, item in enumerate(key) if isinstance(item, np.ndarray | int)]
    return places[-1] - places[0] < len(places) and all(
        array.ndim == len(arrays) and array.size == array.shape[k] for k, array in enumerate(arrays)
    )


def uneven(extent: int, size: int, whole: bool) -> list[int] | int:
    """Edges of `size` and twice that in turn. A shard must hold `whole` chunks."""
    if extent == 0 or (whole and extent % size):
        return size
    edges: list[int] = []
    while sum(edges) < extent:
        edges.append(min(size * (1 + len(edges) % 2), extent - sum(edges)))
    return edges


class Adapter:
    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            "options": chunks.OPTIONS
            | {
                "layout": ["chunks", "shards", "nested-shards", "uneven", "uneven-shards", "v2"],
                "order": ["C", "F"],
                "transpose": [False, True],
                "pipeline": ["Batched", "Fused"],
                "selection": ["plain", "oindex", "lists"],
                "index_dtype": INDEX_DTYPES,
                "index_layout": LAYOUTS,
                "out": [None, *LAYOUTS[:4]],
                "route": ["numpy", "pickle", "folder", "zip"],
                "host_layout": LAYOUTS[:4],
            },
            "index_dtypes": INDEX_DTYPES,
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "negative_steps": False,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options
        pipeline = f"zarr.core.codec_pipeline.{options['pipeline']}CodecPipeline"
        zarr.config.set({"codec_pipeline.path": pipeline})

    def _layout(self, dims: Any) -> dict[str, Any]:
        layout, order = self.options["layout"], self.options["order"]
        sizes = chunks.chunks_for(dims, self.options, 8)
        if layout == "v2":
            return {"chunks": sizes, "zarr_format": 2, "order": order}
        result: dict[str, Any] = {"chunks": sizes, "config": {"order": order}}
        if not dims:
            return result
        if self.options["transpose"]:
            result["filters"] = [TransposeCodec(order=(*range(1, len(dims)), 0))]
        # Along the first and the last axis only, or a shard of rank 6 would hold 64 chunks.
        doubled = [size * (2 if k in (0, len(dims) - 1) else 1) for k, size in enumerate(sizes)]
        if layout == "shards":
            result["shards"] = tuple(doubled)
        elif layout == "nested-shards":
            # The transpose comes before the inner shard, and so turns its chunks.
            inner = sizes[1:] + sizes[:1] if self.options["transpose"] else sizes
            result["serializer"] = ShardingCodec(chunk_shape=inner)
            result["chunks"], result["shards"] = tuple(doubled), (2 * doubled[0], *doubled[1:])
        elif layout != "chunks":
            sharded = layout == "uneven-shards"
            edges = [uneven(*axis, sharded) for axis in zip(dims, sizes, strict=True)]
            result["shards" if sharded else "chunks"] = edges
        return result

    def _new(self, dims: Any, **more: Any) -> Array:
        more |= self._layout(dims)
        return zarr.create_array(
            {}, shape=tuple(dims), dtype=dtype_of(self.dtype), compressors=None, **more
        )

    def _stored(self, array: Any) -> Array:
        result = self._new(array.shape)
        result[...] = array
        return result

    def _kept(self, array: Any) -> Array:
        """What a read gave, with every chunk stored, so that no fault of a write is laid on it."""
        result = self._new(array.shape)
        result.with_config({"write_empty_chunks": True})[...] = array
        return result

    def _host(self, t: Array) -> Any:
        return laid_out(np.asarray(t[...]), self.options.get("host_layout", "dense"))

    def _selection(self, t: Array, items: Items) -> Selection:
        if any(item is None for item in items):
            raise Unsupported("a selection adds no axis")
        key, mode = with_arrays(items), self.options["selection"]
        arrays = [item for item in key if isinstance(item, np.ndarray)]
        if [array.ndim for array in arrays] not in ([], [1]):
            return self._points(t, key, arrays)
        if mode == "plain":
            return Selection(
                t, key, t.get_orthogonal_selection if arrays else t.get_basic_selection
            )
        if mode == "lists":
            # A list on each of several axes takes a path of its own.
            key = tuple(
                np.arange(extent)[item] if isinstance(item, slice) else item
                for item, extent in zip(spelt_out(key, t.ndim), t.shape, strict=True)
            )
        return Selection(t.oindex, key, t.get_orthogonal_selection)

    def _points(self, t: Array, key: Items, arrays: list[Any]) -> Selection:
        """For several arrays, or one that is no vector."""
        mode = self.options["selection"]
        indexed = t if mode == "plain" else t.vindex
        terms = tuple(item for item in key if item is not ...)
        has_mask = any(array.dtype == bool for array in arrays)
        if has_mask and len(terms) == 1 and arrays[0].ndim == t.ndim:
            return Selection(indexed, arrays[0], t.get_mask_selection)
        has_every_axis = sum(not isinstance(term, slice) for term in terms) == t.ndim
        if not has_mask and is_outer(key) and (mode == "oindex" or not has_every_axis):
            key = tuple(item.ravel() if isinstance(item, np.ndarray) else item for item in key)
            return Selection(t.oindex, key, t.get_orthogonal_selection)
        if has_mask or not has_every_axis:
            raise Unsupported("a selection is orthogonal, a whole mask, or an index on every axis")
        return Selection(indexed, terms, t.get_coordinate_selection)

    def filled(self, dims: list[int], fill: int) -> Array:
        value = scalar_of(self.dtype, fill)[()]
        if np.isnan(value):
            # As a fill value it would stand for any NaN, and a write of another would be dropped.
            return self._kept(np.full(dims, value))
        return self._new(dims, fill_value=value)

    def from_values(self, dims: list[int], values: Any) -> Array:
        return self._stored(array_of(self.dtype, dims, values))

    def dims(self, t: Array) -> list[int]:
        return list(t.shape)

    def numel(self, t: Array) -> int:
        return int(t.size)

    def dtype_of(self, t: Array) -> object:
        return t.dtype

    def values(self, t: Array) -> bytes:
        return np.asarray(t[...]).tobytes()

    def read(self, t: Array, at: list[int]) -> int:
        return int.from_bytes(np.asarray(t[tuple(at)]).tobytes(), "little")

    def write(self, t: Array, at: list[int], value: int) -> None:
        t[tuple(at)] = scalar_of(self.dtype, value)

    def assign(self, target: Array, source: Array) -> None:
        target[...] = source

    def clone(self, t: Array) -> Array:
        return zarr.from_array({}, data=t)

    def slice(self, t: Array, axis: int, start: int | None, stop: int | None, step: int) -> Array:
        return self.subscript(t, along(t, axis, slice(start, stop, step)))

    def select(self, t: Array, axis: int, index: int) -> Array:
        return self.subscript(t, along(t, axis, index))

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        index = index_of(indices, [len(indices)], self.options)
        return self.subscript(t, along(t, axis, index))

    def subscript(self, t: Array, items: Items) -> Array:
        indexed, key, get = self._selection(t, items)
        if not self.options.get("out"):
            return self._kept(indexed[key])
        # Zarr's destination is a buffer on the host, so no tensor can stand for it.
        out = laid_out(np.ones(picked_shape(t, items), t.dtype), self.options["out"])
        get(key, out=NDBuffer.from_numpy_array(out))
        return self._kept(out)

    pick = subscript

    def put(self, t: Array, items: Items, source: Array) -> None:
        indexed, key, _ = self._selection(t, items)
        cells = self._host(source)
        if source.ndim:
            # Zarr broadcasts only a scalar.
            cells = np.broadcast_to(cells, picked_shape(t, items))
        indexed[key] = cells

    def exchange(self, t: Array) -> Array:
        route = self.options.get("route", "numpy")
        if route == "numpy":
            return zarr.create_array(
                {}, data=self._host(t), compressors=None, **self._layout(t.shape)
            )
        if route == "pickle":
            return pickle.loads(pickle.dumps(t))
        with tempfile.TemporaryDirectory() as folder:
            if route == "zip":
                zarr.save_array(f"{folder}/array.zip", self._host(t))
                return self._kept(zarr.load(f"{folder}/array.zip"))
            zarr.from_array(folder, data=t)
            return self._kept(zarr.open_array(folder, mode="r")[...])

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        result = self._stored(t[...])
        indexed, key, _ = self._selection(result, items)
        indexed[key] = source[...]
        return result

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return self._kept(t.vindex[coordinates(axis, index_of(indices, dims, self.options))])

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        result = self._stored(t[...])
        index = index_of(indices, source.shape, self.options)
        result.vindex[coordinates(axis, index)] = self._host(source)
        return result

    @stand_in
    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        result, kept = self._stored(other[...]), mask_of(mask, t.shape, self.options)
        result.vindex[kept] = t.vindex[kept]
        return result

    def concat(self, tensors: list[Array], axis: int) -> Array:
        result = self._stored(tensors[0][...])
        for t in tensors[1:]:
            result.append(t[...], axis)
        return result
