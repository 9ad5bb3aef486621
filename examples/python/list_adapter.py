"""A toy library on Python lists, as an adapter. A value is its 32-bit pattern."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Tensor:
    dims: list[int]
    cells: list[int]


class ListAdapter:
    def from_values(self, dims: list[int], values: Sequence[int]) -> Tensor:
        if min(dims, default=0) < 0 or math.prod(dims) != len(values):
            raise ValueError("the shape does not fit the values")
        return Tensor(dims, list(values))

    def dims(self, t: Tensor) -> list[int]:
        return t.dims

    def read(self, t: Tensor, at: list[int]) -> int:
        index = 0
        for position, extent in zip(at, t.dims, strict=True):
            index = index * extent + range(extent)[position]
        return t.cells[index]

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        axes = [range(len(t.dims))[axis] for axis in axes]
        if sorted(axes) != list(range(len(t.dims))):
            raise ValueError("the axes are not a permutation")
        strides = [math.prod(t.dims[axis + 1 :]) for axis in axes]
        dims = [t.dims[axis] for axis in axes]
        steps = (range(0, n * stride, stride) for n, stride in zip(dims, strides, strict=True))
        cells = [t.cells[sum(at)] for at in itertools.product(*steps)] if t.cells else []
        return Tensor(dims, cells)
