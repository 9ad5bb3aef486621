"""Cells as NumPy arrays, with every bit kept, for a library that takes and gives those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._marks import Unsupported
from ._requests import NAMES, has_mask, positions_of, spelt_out

__all__ = [
    "NAMES",
    "array_of",
    "dtype_of",
    "has_mask",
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


def with_arrays(
    items: tuple[Any, ...], convert: Callable[[Any], Any] = np.asarray
) -> tuple[Any, ...]:
    """A subscript with `convert` of an array in the place of each list or mask."""
    return tuple(
        convert(np.array(item, None if item else int)) if isinstance(item, list) else item
        for item in items
    )
