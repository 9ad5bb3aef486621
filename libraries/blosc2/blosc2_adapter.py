"""blosc2's NDArray, with its chunks and blocks as options."""

from __future__ import annotations

from typing import Any

import blosc2
import numpy as np

from tensorlaws import Unsupported, chunks
from tensorlaws.numpy_cells import NAMES, array_of, scalar_of, with_arrays

Array = Any
blosc2.set_nthreads(1)


def check_indices(items: tuple[Any, ...]) -> None:
    """NumPy counts an integer beside a list as an array index too."""
    places = [k for k, item in enumerate(items) if isinstance(item, int | list)]
    if any(isinstance(item, list) for item in items) and places[-1] - places[0] >= len(places):
        raise Unsupported("array indices must be next to each other")


class Adapter:
    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            "options": chunks.OPTIONS | {"block": ["chunk", 1, 2]},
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
        return blosc2.asarray(np.asarray(array, order="C"), **self._layout(array.shape))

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
        return blosc2.take(t, np.array(indices, int), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return blosc2.take_along_axis(t, np.array(indices, int).reshape(dims), axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        chosen = self._stored(np.array(mask, bool).reshape(t.shape))
        return blosc2.where(chosen, t, other).compute()

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        check_indices(items)
        return self._stored(t[with_arrays(items)])

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        check_indices(items)
        result = t.copy()
        try:
            result[with_arrays(items)] = source[...]
        except ValueError as error:
            if "Cannot mix non-unit steps and None" in str(error):
                raise Unsupported("an assignment takes a step or a new axis") from None
            raise
        return result

    def squeeze(self, t: Array, axis: int) -> Array:
        return blosc2.squeeze(t, axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        return blosc2.expand_dims(t, axis)

    def concat(self, tensors: list[Array], axis: int) -> Array:
        # A join of one array gives that array.
        return blosc2.concat(tensors, axis) if tensors[1:] else blosc2.concat(tensors, axis).copy()

    def stack(self, tensors: list[Array], axis: int) -> Array:
        return blosc2.stack(tensors, axis) if tensors[1:] else blosc2.stack(tensors, axis).copy()
