"""dask.array, with its chunks as options. Each tensor is computed only when it is looked at."""

from __future__ import annotations

from typing import Any

import dask
import dask.array as da
import numpy as np

from tensorlaws import ArrayApi, Unsupported, chunks
from tensorlaws.numpy_cells import NAMES, array_of, scalar_of, with_arrays

Array = Any
MOST_CHUNKS = 5000
dask.config.set(scheduler="synchronous")


class Adapter(ArrayApi):
    xp = da
    write = write_flat = assign = read = read_flat = gather = scatter = None  # type: ignore[assignment]

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": [dtype for dtype in NAMES if dtype != "bf16"],
            # A mask, for one, leaves chunks with no cells.
            "options": chunks.OPTIONS | {"empty_chunk": [False, True], "index": ["numpy", "dask"]},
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
        if t.npartitions > MOST_CHUNKS:
            raise Unsupported(f"over {MOST_CHUNKS} chunks take too long to compute")
        array = np.asarray(t.compute())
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
        return da.take(t, self._as_index(np.array(indices, int)), axis)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        result = t[with_arrays(items, self._as_index)]
        # A lazy mask leaves an extent unknown.
        return result.compute_chunk_sizes() if np.isnan(result.shape).any() else result

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        if any(item is None for item in items):
            raise Unsupported("an assignment takes no new axis")
        result = t.copy()
        result[with_arrays(items, self._as_index)] = source
        return result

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
        return da.where(self._chunked(np.array(mask, bool).reshape(t.shape)), t, other)

    def pointwise(self, t: Array) -> Array:
        return t.map_blocks(np.copy)
