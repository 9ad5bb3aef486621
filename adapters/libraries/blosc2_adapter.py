"""blosc2's NDArray, with its chunks and blocks as options."""

from __future__ import annotations

from typing import Any

import blosc2
import numpy as np

from tensorlaws import chunks
from tensorlaws.numpy_cells import NAMES, array_of, scalar_of

Array = Any
blosc2.set_nthreads(1)


class Adapter:
    edition = 2

    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            "options": chunks.OPTIONS | {"block": ["chunk", 1, 2]},
            "min_rank": 1,
            "empty_tensors": False,
            "invalid_requests": False,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def _layout(self, dims: Any) -> dict[str, Any]:
        sizes = chunks.chunks_for(dims, self.options)
        block = self.options["block"]
        return {
            "chunks": sizes,
            "blocks": sizes
            if block == "chunk"
            else chunks.chunks_for(sizes, {"chunk": block, "outer_chunk": block}, 16),
        }

    def _stored(self, array: Any) -> Array:
        return blosc2.asarray(np.ascontiguousarray(array), **self._layout(array.shape))

    def from_values(self, dims: list[int], values: Any) -> Array:
        return self._stored(array_of(self.dtype, dims, values))

    def dims(self, t: Array) -> list[int]:
        return list(t.shape)

    def values(self, t: Array) -> bytes:
        return np.asarray(t[...]).tobytes()

    def read(self, t: Array, at: list[int]) -> int:
        return int.from_bytes(np.asarray(t[tuple(at)]).tobytes(), "little")

    def write(self, t: Array, at: list[int], value: int) -> None:
        t[tuple(at)] = scalar_of(self.dtype, value)

    def clone(self, t: Array) -> Array:
        return t.copy()

    def permute(self, t: Array, axes: list[int]) -> Array:
        return blosc2.permute_dims(t, axes).copy()

    def slice(self, t: Array, axis: int, start: int | None, stop: int | None, step: int) -> Array:
        return t.slice((slice(None),) * (axis % t.ndim) + (slice(start, stop, step),))

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return self._stored(t[items])

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        result = t.copy()
        result[items] = source[...]
        return result

    def squeeze(self, t: Array, axis: int) -> Array:
        return blosc2.squeeze(t, axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        return blosc2.expand_dims(t, axis)

    def concat(self, tensors: list[Array], axis: int) -> Array:
        return blosc2.concat(tensors, axis)

    def stack(self, tensors: list[Array], axis: int) -> Array:
        return blosc2.stack(tensors, axis)
