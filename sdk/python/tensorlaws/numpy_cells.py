"""Cells as NumPy arrays, with every bit kept, for a library that takes and gives those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._marks import Unsupported
from ._requests import NAMES, has_mask, positions_of, spelt_out
from ._wire import LAYOUTS

__all__ = [
    "LAYOUTS",
    "NAMES",
    "array_of",
    "dtype_of",
    "has_mask",
    "index_of",
    "laid_out",
    "mask_of",
    "positions_of",
    "scalar_of",
    "spelt_out",
    "with_arrays",
]


def dtype_of(dtype: str) -> Any:
    """The NumPy type for one of our names. `bf16` needs ml_dtypes."""
    if dtype == "bf16":
        import ml_dtypes

        return np.dtype(ml_dtypes.bfloat16)
    return np.dtype(NAMES[dtype])


def array_of(dtype: str, dims: Sequence[int], values: Any) -> Any:
    """A new array, from the arguments of `from_values`."""
    if min(dims, default=0) < 0:
        raise Unsupported("NumPy reads any negative extent as -1")
    return np.frombuffer(values, dtype_of(dtype)).reshape(dims).copy()


def scalar_of(dtype: str, bits: int) -> Any:
    """An array of rank 0, from a single value. A Python number would quiet a NaN."""
    return array_of(dtype, (), bits.to_bytes(dtype_of(dtype).itemsize, "little"))


def laid_out(array: Any, layout: str) -> Any:
    """An array with the same cells, in one of `LAYOUTS`."""
    if layout == "dense" or array.size == 0 or array.ndim == 0:
        return array
    if layout == "column_major":
        return np.asfortranarray(array)
    if layout == "reversed":
        return np.flip(np.flip(array).copy())
    if layout == "gappy":
        # The gaps hold the same cells in another order, so a wrong stride reads a valid index.
        parent = np.flip(array).repeat(2, -1)
        parent[..., ::2] = array
        return parent[..., ::2]
    distinct = array
    for axis in range(array.ndim):
        first = distinct.take([0], axis)
        if np.broadcast_to(first, distinct.shape).tobytes() == distinct.tobytes():
            distinct = first
    strides = np.broadcast_to(distinct, array.shape).strides
    return np.lib.stride_tricks.as_strided(distinct, array.shape, strides)


def index_of(indices: list[int], dims: Sequence[int], options: dict[str, Any]) -> Any:
    """An index in the options `index_layout` and `index_dtype`, or `i64` if that is too narrow."""
    if min(dims, default=0) < 0:
        raise Unsupported("NumPy reads any negative extent as -1")
    wide = np.array(indices, np.int64).reshape(dims)
    narrow = wide.astype(dtype_of(options.get("index_dtype", "i64")))
    index = narrow if np.array_equal(narrow, wide) else wide
    return laid_out(index, options.get("index_layout", "dense"))


def mask_of(mask: list[bool], dims: Sequence[int], options: dict[str, Any]) -> Any:
    """A mask in the option `index_layout`."""
    return laid_out(np.array(mask, bool).reshape(dims), options.get("index_layout", "dense"))


def _as_array(item: list[Any] | dict[str, Any]) -> Any:
    if isinstance(item, list):
        return np.array(item, None if item else int)
    entries = item["mask"] if "mask" in item else item["indices"]
    dtype = dtype_of("bool" if "mask" in item else item["dtype"])
    return laid_out(np.array(entries, dtype).reshape(item["dims"]), item["layout"])


def with_arrays(
    items: tuple[Any, ...], convert: Callable[[Any], Any] = np.asarray
) -> tuple[Any, ...]:
    """Items that NumPy takes, with `convert` of an array in the place of each index or mask."""
    return tuple(
        convert(_as_array(item)) if isinstance(item, list | dict) else item for item in items
    )
