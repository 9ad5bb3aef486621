"""NumPy as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

from array import array
from typing import Any

import numpy as np

Tensor = Any
VIEWS = ("permute", "transpose", "broadcast_to", "slice", "select", "squeeze", "unsqueeze", "flip")


def words(t: Tensor) -> Tensor:
    return t.view(np.uint32)


def whole(t: Tensor, at: list[int]) -> tuple[int, ...]:
    if len(at) < t.ndim:
        raise NotImplementedError("a short coordinate names a subarray")
    return tuple(at)


class Adapter:
    @staticmethod
    def profile() -> dict[str, Any]:
        return {"aliasing": dict.fromkeys(VIEWS, "always"), "overlapping_assign": True}

    def filled(self, dims: list[int], fill: int) -> Tensor:
        return np.full(dims, np.array(fill, np.uint32).view(np.float32))

    def from_values(self, dims: list[int], values: array[int]) -> Tensor:
        if min(dims, default=0) < 0:
            raise NotImplementedError("reshape reads any negative extent as -1")
        return np.array(values, np.uint32).view(np.float32).reshape(dims)

    def dims(self, t: Tensor) -> list[int]:
        return list(t.shape)

    def numel(self, t: Tensor) -> int:
        return int(t.size)

    def values(self, t: Tensor) -> bytes:
        return bytes(t.tobytes())

    def read(self, t: Tensor, at: list[int]) -> int:
        return int(words(t)[whole(t, at)])

    def read_flat(self, t: Tensor, index: int) -> int:
        return int(words(t).flat[index])

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        words(t)[whole(t, at)] = value

    def write_flat(self, t: Tensor, index: int, value: int) -> None:
        words(t).flat[index] = value

    def assign(self, target: Tensor, source: Tensor) -> None:
        np.copyto(target, source)
        if target.shape != source.shape:
            raise NotImplementedError("an assignment broadcasts its source")

    def clone(self, t: Tensor) -> Tensor:
        return t.copy()

    def reshape(self, t: Tensor, dims: list[int]) -> Tensor:
        if min(dims, default=0) < -1:
            raise NotImplementedError("reshape reads any negative extent as -1")
        return t.reshape(dims)

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        return t.transpose(axes)

    def transpose(self, t: Tensor, a: int, b: int) -> Tensor:
        return t.swapaxes(a, b)

    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        return np.broadcast_to(t, dims)

    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        return np.moveaxis(np.moveaxis(t, axis, 0)[start:stop:step], 0, axis)

    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return np.moveaxis(t, axis, 0)[index, ...]

    def squeeze(self, t: Tensor, axis: int) -> Tensor:
        if t.ndim == 0 and axis in (0, -1):
            raise NotImplementedError("a scalar takes axis 0 or -1")
        return t.squeeze(axis)

    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        return np.expand_dims(t, axis)

    def flip(self, t: Tensor, axis: int) -> Tensor:
        return np.flip(t, axis)
