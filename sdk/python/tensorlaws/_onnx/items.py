"""`pick` and `put_copy`, in the nodes that exporters write for `t[items]`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto

from .._requests import ALL, Items, spelt_out
from ..numpy_cells import with_arrays
from .graph import Graph, Value, changed
from .spellings import given_as, is_nd, places, shape_from, sliced, taken


def is_array(item: object) -> bool:
    return isinstance(item, np.ndarray)


def is_whole(item: object) -> bool:
    return item is ... or (isinstance(item, slice) and item in (ALL, slice(None, None, 1)))


def width_of(item: Any) -> int:
    """How many axes an item stands for."""
    return int(item.ndim) if is_array(item) and item.dtype == bool else 1


def stand_together(items: Items) -> bool:
    """By NumPy's rule, for which an integer is an index, and even an empty `...` is a gap."""
    at = [k for k, item in enumerate(items) if is_array(item) or isinstance(item, int)]
    return at[-1] - at[0] < len(at)


def permuted(graph: Graph, t: Value, axes: list[int]) -> Value:
    if axes == sorted(axes):
        return t
    return graph.node("Transpose", [t], [t.shape[axis] for axis in axes], perm=axes)


def expanded(graph: Graph, t: Value, dims: list[int]) -> Value:
    return t if t.shape == dims else graph.node("Expand", [t, shape_from(graph, t, dims)], dims)


def columns_of(graph: Graph, array: Any) -> Value:
    """An index or a mask as coordinates, which run along a new last axis."""
    value = given_as(graph, array)
    if array.dtype == bool:
        found = graph.node("NonZero", [value], [array.ndim, int(array.sum())])
        return permuted(graph, found, [1, 0])
    if array.dtype != np.int64:
        value = graph.node("Cast", [value], value.shape, to=TensorProto.INT64)
    return graph.node("Unsqueeze", [value, [-1]], [*value.shape, 1])


def joined(graph: Graph, arrays: Sequence[Any]) -> Value:
    """Indices and masks as the one index of a GatherND or a ScatterND."""
    columns = [columns_of(graph, array) for array in arrays]
    if len(columns) == 1:
        return columns[0]
    dims = np.broadcast_shapes(*(one.shape[:-1] for one in columns))
    spread = [expanded(graph, one, [*dims, one.shape[-1]]) for one in columns]
    return graph.node("Concat", spread, [*dims, sum(map(width_of, arrays))], axis=-1)


def basic_part(graph: Graph, t: Value, items: list[Any]) -> tuple[Value, list[int]]:
    """`t` after all but the indices and the masks, and the axes of it that those take."""
    each = [item for item in with_arrays(tuple(items)) for _ in range(width_of(item))]
    along = list(enumerate(item for item in each if item is not None))
    slices = {axis: item for axis, item in along if isinstance(item, slice) and item is not ALL}
    t = sliced(graph, t, slices) if slices else t
    for axis, item in reversed(along):
        t = taken(graph, t, axis, item) if isinstance(item, int) else t
    kept = [item for item in each if not isinstance(item, int)]
    if new := [axis for axis, item in enumerate(kept) if item is None]:
        extents = iter(t.shape)
        dims = [1 if item is None else next(extents) for item in kept]
        t = graph.node("Unsqueeze", [t, new], dims)
    return t, [axis for axis, item in enumerate(kept) if is_array(item)]


def picked(graph: Graph, t: Value, request: Items) -> Value:
    items = with_arrays(request)
    arrays = [item for item in items if is_array(item)]
    t, axes = basic_part(graph, t, spelt_out(request, len(t.shape)))
    at = axes[0] if stand_together(items) else 0
    if axes == [at] and len(arrays) == 1:
        [array] = arrays
        if array.dtype != bool:
            return taken(graph, t, at, array, array.dtype)
        if not is_nd(graph):
            dims = changed(t.shape, at, int(array.sum()))
            return graph.node("Compress", [t, given_as(graph, array)], dims, axis=at)
    others = [axis for axis in range(len(t.shape)) if axis not in axes]
    t = permuted(graph, t, axes + others)
    where = joined(graph, arrays)
    t = graph.node("GatherND", [t, where], [*where.shape[:-1], *t.shape[len(axes) :]])
    order, count = list(range(len(t.shape))), len(where.shape) - 1
    return permuted(graph, t, order[count : count + at] + order[:count] + order[count + at :])


def with_source(graph: Graph, t: Value, request: Items, source: Value) -> Value:
    """Indices and masks for the first axes go into the model. Any other request names each cell."""
    items = with_arrays(request)
    count = next((k for k, item in enumerate(items) if not is_array(item)), len(items))
    if count and all(map(is_whole, items[count:])):
        where = joined(graph, items[:count])
    else:
        grids = (np.broadcast_to(grid, t.shape) for grid in np.indices(t.shape, sparse=True))
        where = places(graph, [grid[items] for grid in grids])
    dims = [*where.shape[:-1], *t.shape[where.shape[-1] :]]
    return graph.node("ScatterND", [t, where, expanded(graph, source, dims)], t.shape)
