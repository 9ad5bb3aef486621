"""blosc2's NDArray, with its chunks and blocks as options."""

from __future__ import annotations

import tempfile
from typing import Any

import blosc2
import numpy as np

from tensorlaws import Unsupported, chunks
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    with_arrays,
)

Array = Any
Items = tuple[Any, ...]
INDEX_DTYPES = ["i64", "i32", "i16", "i8", "u8"]
blosc2.set_nthreads(1)


def check_indices(items: Items) -> None:
    """NumPy counts an integer beside a list as an array index too."""
    places = [k for k, item in enumerate(items) if isinstance(item, int | list | dict)]
    has_array = any(isinstance(item, list | dict) for item in items)
    if has_array and places[-1] - places[0] >= len(places):
        raise Unsupported("array indices must be next to each other")


def outer_lists(t: Array, key: Items) -> list[Any] | None:
    """The positions on each axis, for `oindex`, if the key has only slices and one vector."""
    arrays = [item for item in key if not isinstance(item, slice)]
    if len(arrays) != 1 or np.ndim(arrays[0]) != 1 or arrays[0].dtype == bool:
        return None
    whole = key + (slice(None),) * (t.ndim - len(key))
    return [
        np.arange(extent)[item] if isinstance(item, slice) else item
        for item, extent in zip(whole, t.shape, strict=True)
    ]


def read_into(t: Array, key: Items, window: str) -> Any:
    """`t[key]`, read into a window on a larger array, whose other cells must stay as they are."""
    dims = np.broadcast_to(0, t.shape)[key].shape
    cuts = [slice(None)] * len(dims)
    sizes = list(dims)
    # Only two axes have room to spare, or the parent of a high rank would be huge.
    for axis in {0, len(dims) - 1} if dims and window != "dense" else ():
        step = 2 if window == "rows" and axis == 0 else 1
        sizes[axis], cuts[axis] = step * dims[axis] + 2, slice(1, -1, step)
    parent: Any = np.ones(sizes, t.dtype, "F" if window == "column_major" else "C")
    out = parent[(*cuts, ...)]
    if window == "reversed":
        out = out[(*[slice(None, None, -1)] * len(dims), ...)]
    t.read_into(out, key)
    result = out.copy()
    out[...] = 1
    if (parent != 1).any():
        raise RuntimeError("read_into wrote outside its destination")
    return result


def bare(key: Items) -> Any:
    """`t[index]` takes other paths than `t[index,]`."""
    return key[0] if len(key) == 1 else key


def assigned(t: Array, key: Any, source: Any) -> None:
    try:
        t[key] = source
    except ValueError as error:
        if "Cannot mix non-unit steps and None" in str(error):
            raise Unsupported("an assignment takes a step or a new axis") from None
        raise


class Adapter:
    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            "options": chunks.OPTIONS
            | {
                "block": ["chunk", 1, 2],
                "operands": ["numpy", "blosc2"],
                "index_dtype": INDEX_DTYPES,
                "index_layout": LAYOUTS,
                "oindex": [False, True],
                "read_into": [None, "dense", "box", "rows", "column_major", "reversed"],
                "route": ["numpy", "cframe", "file", "folder", "pack_tensor", "save_array"],
                "host_layout": LAYOUTS[:4],
            },
            "index_dtypes": INDEX_DTYPES,
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "inferred_extent": False,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def _layout(self, dims: Any) -> dict[str, Any]:
        sizes, block = chunks.chunks_for(dims, self.options), self.options["block"]
        if block == "chunk":
            return {"chunks": sizes, "blocks": sizes}
        blocks = chunks.chunks_for(sizes, {"chunk": block, "outer_chunk": block}, 16)
        return {"chunks": sizes, "blocks": tuple(map(min, blocks, sizes))}

    def _stored(self, array: Any) -> Array:
        return blosc2.asarray(np.asarray(array), **self._layout(array.shape))

    def _host(self, t: Array) -> Any:
        return laid_out(np.asarray(t[...]), self.options.get("host_layout", "dense"))

    def _as_index(self, array: Any) -> Any:
        return self._stored(array) if self.options.get("operands") == "blosc2" else array

    def _as_source(self, t: Array) -> Any:
        return t if self.options.get("operands") == "blosc2" else self._host(t)

    def from_values(self, dims: list[int], values: Any) -> Array:
        return self._stored(array_of(self.dtype, dims, values))

    def dims(self, t: Array) -> list[int]:
        return list(t.shape)

    def dtype_of(self, t: Array) -> object:
        return t.dtype

    def values(self, t: Array) -> bytes:
        return np.asarray(t[...]).tobytes()

    def read(self, t: Array, at: list[int]) -> int:
        return int.from_bytes(np.asarray(t[tuple(at)]).tobytes(), "little")

    def write(self, t: Array, at: list[int], value: int) -> None:
        t[tuple(at)] = scalar_of(self.dtype, value)

    def assign(self, target: Array, source: Array) -> None:
        target[...] = self._as_source(source)

    def clone(self, t: Array) -> Array:
        return t.copy()

    def reshape(self, t: Array, dims: list[int]) -> Array:
        if t.ndim != 1:
            raise Unsupported("reshape takes only a vector")
        return blosc2.reshape(t, tuple(dims), **self._layout(dims))

    def broadcast_to(self, t: Array, dims: list[int]) -> Array:
        return blosc2.broadcast_to(t, tuple(dims))

    def permute(self, t: Array, axes: list[int]) -> Array:
        return blosc2.permute_dims(t, axes)

    def slice(self, t: Array, axis: int, start: int | None, stop: int | None, step: int) -> Array:
        return t.slice((slice(None),) * (axis % t.ndim) + (slice(start, stop, step),))

    def select(self, t: Array, axis: int, index: int) -> Array:
        return t.slice((slice(None),) * (axis % t.ndim) + (index,))

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        index = index_of(indices, [len(indices)], self.options)
        return blosc2.take(t, self._as_index(index), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        index = index_of(indices, dims, self.options)
        return blosc2.take_along_axis(t, self._as_index(index), axis)

    def where(self, t: Array, mask: list[bool], other: Array, out: Array = None) -> Array:
        chosen = blosc2.where(self._stored(mask_of(mask, t.shape, self.options)), t, other)
        if out is None:
            return chosen.compute()
        blosc2.lazyexpr(chosen, out=out).compute()
        return out

    def subscript(self, t: Array, items: Items) -> Array:
        check_indices(items)
        if window := self.options.get("read_into"):
            return self._stored(read_into(t, with_arrays(items), window))
        return self._stored(t[with_arrays(items)])

    def _outer(self, t: Array, items: Items) -> list[Any] | None:
        return outer_lists(t, with_arrays(items)) if self.options.get("oindex") else None

    def pick(self, t: Array, items: Items) -> Array:
        check_indices(items)
        if lists := self._outer(t, items):
            return self._stored(t.oindex[lists])
        return self._stored(t[bare(with_arrays(items, self._as_index))])

    def put(self, t: Array, items: Items, source: Array) -> None:
        check_indices(items)
        if lists := self._outer(t, items):
            t.oindex[lists] = self._as_source(source)
        else:
            assigned(t, bare(with_arrays(items, self._as_index)), self._as_source(source))

    def replace(self, t: Array, items: Items, source: Array) -> Array:
        check_indices(items)
        result = t.copy()
        assigned(result, with_arrays(items), source[...])
        return result

    def exchange(self, t: Array) -> Array:
        route = self.options.get("route", "numpy")
        if route == "numpy":
            return self._stored(self._host(t))
        if route == "cframe":
            return blosc2.ndarray_from_cframe(t.to_cframe(), copy=True)
        if route == "pack_tensor":
            return self._stored(blosc2.unpack_tensor(blosc2.pack_tensor(self._host(t))))
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/array.b2nd"
            if route == "save_array":
                blosc2.save_array(self._host(t), path)
                return self._stored(blosc2.load_array(path))
            t.save(path, contiguous=route == "file")
            return blosc2.load(path)

    def squeeze(self, t: Array, axis: int) -> Array:
        return blosc2.squeeze(t, axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        return blosc2.expand_dims(t, axis)

    def concat(self, tensors: list[Array], axis: int) -> Array:
        # A join of one array gives that array.
        return blosc2.concat(tensors, axis) if tensors[1:] else blosc2.concat(tensors, axis).copy()

    def stack(self, tensors: list[Array], axis: int) -> Array:
        return blosc2.stack(tensors, axis) if tensors[1:] else blosc2.stack(tensors, axis).copy()
