"""Zarr's Array in a memory store, with its chunks, shards and codecs as options."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import zarr
from zarr.codecs import ShardingCodec, TransposeCodec

from tensorlaws import Unsupported, chunks, stand_in
from tensorlaws.numpy_cells import NAMES, array_of, dtype_of, scalar_of, with_arrays

Array = Any
Items = tuple[Any, ...]
zarr.config.set({"array.rectilinear_chunks": True})
warnings.filterwarnings("ignore", "Combining a `sharding_indexed` codec")


def along(t: Array, axis: int, item: Any) -> Items:
    return (*[slice(None)] * (axis % t.ndim), item)


def coordinates(axis: int, dims: Any, indices: list[int]) -> Items:
    grid = list(np.indices(dims, sparse=True))
    grid[axis] = np.array(indices, int).reshape(dims)
    return tuple(grid)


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
            },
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

    def _selection(self, t: Array, items: Items) -> tuple[Any, Items]:
        """What to index, and with what."""
        if any(item is None for item in items):
            raise Unsupported("a selection adds no axis")
        items, mode = with_arrays(items), self.options["selection"]
        if mode == "lists":
            # A list on each of several axes takes a path of its own.
            cut = next((k for k, item in enumerate(items) if item is ...), len(items))
            rest = items[cut + 1 :]
            whole = items[:cut] + (slice(None),) * (t.ndim - cut - len(rest)) + rest
            items = tuple(
                np.arange(extent)[item] if isinstance(item, slice) else item
                for item, extent in zip(whole, t.shape, strict=True)
            )
        return (t if mode == "plain" else t.oindex), items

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
        return self.subscript(t, along(t, axis, indices))

    def subscript(self, t: Array, items: Items) -> Array:
        indexed, items = self._selection(t, items)
        return self._kept(indexed[items])

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        result = self._stored(t[...])
        indexed, items = self._selection(result, items)
        indexed[items] = source[...]
        return result

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return self._kept(t.vindex[coordinates(axis, dims, indices)])

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        result = self._stored(t[...])
        result.vindex[coordinates(axis, source.shape, indices)] = source[...]
        return result

    @stand_in
    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        result, kept = self._stored(other[...]), np.array(mask, bool).reshape(t.shape)
        result.vindex[kept] = t.vindex[kept]
        return result

    def concat(self, tensors: list[Array], axis: int) -> Array:
        result = self._stored(tensors[0][...])
        for t in tensors[1:]:
            result.append(t[...], axis)
        return result
