"""A correct library over NumPy, and a subclass for each of a few plain faults."""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

Tensor = Any
Healthy: Any = runpy.run_path(str(Path(__file__).parents[1] / "cli/tests/healthy_library.py"))[
    "Healthy"
]


class CloneShares(Healthy):
    def clone(self, t: Tensor) -> Tensor:
        return t if t.flags.writeable else t.copy()


class ReshapeInStorageOrder(Healthy):
    def reshape(self, t: Tensor, dims: list[int]) -> Tensor:
        return super().reshape(t.ravel("K") if t.size else t, dims)


class PermuteByTheInverse(Healthy):
    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        result = super().permute(t, axes)
        inverse = sorted(range(t.ndim), key=lambda k: axes[k] % t.ndim)
        return t.transpose(inverse).reshape(result.shape)


class LongStepLosesACell(Healthy):
    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        result = super().slice(t, axis, start, stop, step)
        return super().slice(result, axis, None, -1, 1) if step >= 3 else result


class SelectClamps(Healthy):
    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return super().select(t, axis, min(index, t.shape[axis] - 1))


class SqueezeDropsEveryUnitAxis(Healthy):
    def squeeze(self, t: Tensor, axis: int) -> Tensor:
        return super().squeeze(t, axis).squeeze()


class FlipSkipsATile(Healthy):
    def flip(self, t: Tensor, axis: int) -> Tensor:
        result = super().flip(t, axis)
        return t if t.shape[axis] > 32 else result


class AssignSkipsReversedTargets(Healthy):
    def assign(self, target: Tensor, source: Tensor) -> None:
        reversed_target = min(target.strides, default=0) < 0
        super().assign(target.copy() if reversed_target else target, source)


class WriteQuietsNans(Healthy):
    def write(self, t: Tensor, at: list[int], word: int) -> None:
        super().write(t, at, word | 0x400000 if word & 0x7FFFFFFF > 0x7F800000 else word)


class BroadcastTakesEmptyForUnit(Healthy):
    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        return super().broadcast_to(t, [extent or 1 for extent in dims] if t.size else dims)
