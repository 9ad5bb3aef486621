"""The requests that ONNX can write in several ways. The options of a case choose among them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._marks import Unsupported
from .graph import ABSENT, Graph, Value, changed

OPTIONS = {
    "extents": ["static", "symbolic"],
    "symbols": ["own", "shared", "batch"],
    "shapes": ["constant", "computed"],
    "axes": ["plain", "all", "some"],
    "indexing": ["along_axis", "nd"],
    "indices": ["constant", "input"],
    "index_dtype": ["i64", "i32"],
}
PAD_AXES_OPSET = 18


def dice(request: object, count: int) -> bytes:
    """Arbitrary numbers for a free choice. A request always gets the same, so a case replays."""
    return hashlib.shake_128(repr(request).encode()).digest(count)


def shuffled(axes: Sequence[int], rank: int, request: object) -> list[int]:
    """`axes` in any order, and each counted from either end."""
    throws = dice(request, 2 * rank)
    order = sorted((axis % rank for axis in axes), key=throws.__getitem__)
    return [axis - rank * (throws[rank + axis] % 2) for axis in order]


def index_type(graph: Graph, entries: Any = ()) -> Any:
    """For an input that may be int32 or int64."""
    if graph.options.get("index_dtype", "i64") == "i64":
        return np.int64
    wide = np.array(entries, np.int64)
    return np.int32 if (wide.astype(np.int32) == wide).all() else np.int64


def given_as(graph: Graph, array: Any) -> Value:
    """An index or a mask, as a constant or as an input of the model."""
    if graph.options.get("indices", "constant") == "constant":
        return graph.constant(array)
    return graph.input("i", np.array(array, order="C"))


def index(graph: Graph, entries: Any) -> Value:
    return given_as(graph, np.array(entries, index_type(graph, entries)))


def is_nd(graph: Graph) -> bool:
    return bool(graph.options.get("indexing", "along_axis") == "nd")


def shape_from(graph: Graph, t: Value, dims: list[int]) -> Any:
    """A target shape. As in an exported model, an extent that `t` has may be read from `t`."""
    if graph.options.get("shapes", "constant") == "constant" or set(dims).isdisjoint(t.shape):
        return dims
    rank = len(t.shape)
    shape = graph.node("Shape", [t], [rank])

    def part(at: int, extent: int) -> Any:
        # The same place from the front or from the back is the likeliest to be that very axis.
        for axis in (at, at - len(dims), *range(rank)):
            if -rank <= axis < rank and t.shape[axis] == extent:
                return graph.node("Unsqueeze", [graph.node("Gather", [shape, axis], []), [0]], [1])
        return [extent]

    return graph.node("Concat", [part(*one) for one in enumerate(dims)], [len(dims)], axis=0)


def sliced(graph: Graph, t: Value, slices: dict[int, slice]) -> Value:
    rank, dims = len(t.shape), list(t.shape)
    spelling = graph.options.get("axes", "plain")
    if spelling != "plain":
        known = {axis % rank: item for axis, item in slices.items()}
        bounds = [(axis, item.start, item.stop, item.step) for axis, item in known.items()]
        axes = shuffled(range(rank) if spelling == "all" else list(known), rank, bounds)
        slices = {axis: known.get(axis % rank, slice(None, None, 1)) for axis in axes}
    numbers = [n or 0 for item in slices.values() for n in (item.start, item.stop, item.step)]
    dtype = index_type(graph, numbers)
    limits = np.iinfo(dtype)
    starts, ends = [], []
    for axis, item in slices.items():
        backward = item.step < 0
        if backward and item.start is not None and item.start < -dims[axis]:
            raise Unsupported("Slice clamps a backward start to 0")
        dims[axis] = len(range(dims[axis])[item])
        starts.append((-1 if backward else 0) if item.start is None else item.start)
        ends.append((limits.min if backward else limits.max) if item.stop is None else item.stop)
    lists = (starts, ends, list(slices), [item.step for item in slices.values()])
    return graph.node("Slice", [t, *(graph.constant(np.array(one, dtype)) for one in lists)], dims)


def padded(
    graph: Graph, t: Value, before: list[int], after: list[int], mode: str, value: Any
) -> Value:
    rank = len(t.shape)
    dims = [sum(parts) for parts in zip(before, t.shape, after, strict=True)]
    constant = [graph.constant(value)] if mode == "constant" else []
    spelling = graph.options.get("axes", "plain")
    if spelling == "plain" or graph.opset < PAD_AXES_OPSET:
        return graph.node("Pad", [t, before + after, *constant], dims, mode=mode)
    some = [k for k in range(rank) if before[k] or after[k]] if spelling == "some" else []
    axes = shuffled(some or range(rank), rank, (before, after))
    pads = [side[axis] for side in (before, after) for axis in axes]
    named = graph.constant(np.array(axes, index_type(graph)))
    return graph.node("Pad", [t, pads, *(constant or [ABSENT]), named], dims, mode=mode)


def places(graph: Graph, coordinates: Sequence[Any]) -> Value:
    """The index of a GatherND or a ScatterND, from one array for each axis. It must be int64."""
    value = given_as(graph, np.stack(np.broadcast_arrays(*coordinates), -1).astype(np.int64))
    graph.static_axes.add((value.name, len(value.shape) - 1))  # The result's rank depends on it.
    return value


def batch_dims_for(axis: int, entries: Any) -> int:
    """GatherND may name the axes before `axis` in its index, or take them as a batch."""
    return dice((axis, entries.tolist()), 1)[0] % (axis + 1)


def taken(graph: Graph, t: Value, axis: int, entries: Any, dtype: Any = None) -> Value:
    """The rows along one axis, for an index of any rank."""
    entries = np.array(entries, dtype or index_type(graph, entries))
    dims = changed(t.shape, axis, *entries.shape)
    if not is_nd(graph):
        return graph.node("Gather", [t, given_as(graph, entries)], dims, axis=axis)
    axis %= len(t.shape)
    outer = (*t.shape[:axis], *entries.shape)
    batch = batch_dims_for(axis, entries)
    coordinates = [*np.indices(outer, sparse=True)[batch:axis], np.broadcast_to(entries, outer)]
    return graph.node("GatherND", [t, places(graph, coordinates)], dims, batch_dims=batch)


def coordinates_along(axis: int, entries: Any) -> list[Any]:
    """Of each cell that a `gather` or a `scatter` names."""
    coordinates = list(np.indices(entries.shape, sparse=True))
    coordinates[axis] = entries
    return coordinates


def gathered(graph: Graph, t: Value, axis: int, entries: Any) -> Value:
    if not is_nd(graph):
        return graph.node("GatherElements", [t, index(graph, entries)], entries.shape, axis=axis)
    batch = batch_dims_for(axis % len(t.shape), entries)
    where = places(graph, coordinates_along(axis, entries)[batch:])
    return graph.node("GatherND", [t, where], entries.shape, batch_dims=batch)


def scattered(graph: Graph, t: Value, axis: int, entries: Any, source: Value) -> Value:
    if not is_nd(graph):
        return graph.node("ScatterElements", [t, index(graph, entries), source], t.shape, axis=axis)
    where = places(graph, coordinates_along(axis, entries))
    return graph.node("ScatterND", [t, where, source], t.shape)
