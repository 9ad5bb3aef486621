"""What the adapters that we provide share in reading a request."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

Items = tuple[Any, ...]
ALL = slice(None)
# Each element type, as NumPy and the array API name it.
NAMES = {
    "bool": "bool", "i8": "int8", "u8": "uint8", "i16": "int16", "i32": "int32", "i64": "int64",
    "f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64",
    "c64": "complex64", "c128": "complex128",
}  # fmt: skip
OUR_NAMES = {theirs: ours for ours, theirs in NAMES.items()}


def our_name(dtype: object) -> str:
    """For a type that prints as NumPy's or PyTorch's do. Any other name stays as it is."""
    text = dtype.__name__ if isinstance(dtype, type) else str(dtype)
    return OUR_NAMES.get(text.rpartition(".")[2], text)


def axes_taken(item: object) -> int:
    if isinstance(item, dict) and "mask" in item:
        return len(item["dims"])
    return int(item is not None and item is not ...)


def spelt_out(items: Items, rank: int) -> list[Any]:
    """With a whole slice for each axis that an ellipsis, or the end, stands for."""
    rest = [ALL] * (rank - sum(map(axes_taken, items)))
    at = next((k for k, item in enumerate(items) if item is ...), len(items))
    return [*items[:at], *rest, *items[at + 1 :]]


def is_mask(item: object) -> bool:
    if isinstance(item, dict):
        return "mask" in item
    return isinstance(item, list) and bool(item) and type(item[0]) is bool


def has_mask(items: Items) -> bool:
    return any(map(is_mask, items))


def positions_of(item: list[Any]) -> list[int]:
    """Of a list or a mask."""
    return [k for k, kept in enumerate(item) if kept] if is_mask(item) else item


def coordinate_at(dims: Sequence[int], index: int) -> list[int]:
    """Of the cell at a row-major index."""
    return [index // math.prod(dims[k + 1 :]) % extent for k, extent in enumerate(dims)]
