"""Chunk shapes for an array store, from the options of a case."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

# Along the last axis, and along each of the others.
OPTIONS = {"chunk": [64, 1, 2, 3, 5, 7], "outer_chunk": [64, 1, 2, 3]}


def chunks_for(dims: Sequence[int], options: dict[str, Any], most: int = 64) -> tuple[int, ...]:
    """The chunk shape that `OPTIONS` ask for, made larger until there are at most `most` chunks."""
    sizes = [options.get("outer_chunk", 64)] * (len(dims) - 1) + [options.get("chunk", 64)]
    sizes = [max(min(size, extent), 1) for size, extent in zip(sizes, dims, strict=False)]
    while True:
        counts = [max(-(-extent // size), 1) for extent, size in zip(dims, sizes, strict=True)]
        if math.prod(counts) <= most:
            return tuple(sizes)
        axis = counts.index(max(counts))
        sizes[axis] = min(2 * sizes[axis], dims[axis])
