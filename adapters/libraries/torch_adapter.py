"""PyTorch as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

from array import array
from typing import Any

import numpy  # noqa: F401  `values` needs it, and PyTorch would say so only then.
import torch
from torch import Tensor

VIEWS = (
    "permute",
    "transpose",
    "broadcast_to",
    "slice",
    "narrow",
    "select",
    "squeeze",
    "unsqueeze",
    "split",
    "subscript",
)

PAD_MODES = {"edge": "replicate", "reflect": "reflect", "wrap": "circular"}


def words(t: Tensor) -> Tensor:
    return t.view(torch.int32)


def signed(bits: int) -> int:
    return bits - (bits >> 31 << 32)


def whole(t: Tensor, at: list[int]) -> tuple[int, ...]:
    if len(at) < t.ndim:
        raise NotImplementedError("a short coordinate names a subtensor")
    return tuple(at)


def not_of_a_scalar(t: Tensor, axis: int) -> int:
    if t.ndim == 0 and axis in (0, -1):
        raise NotImplementedError("a scalar takes axis 0 or -1")
    return axis


class Adapter:
    edition = 2

    def __init__(self, device: str = "cpu") -> None:
        self.device = torch.device(device)
        # A device that is missing fails here, and one that is slow to open does so unhurried.
        torch.zeros(1, device=self.device)

    @staticmethod
    def profile() -> dict[str, Any]:
        aliasing = {**dict.fromkeys(VIEWS, "always"), "flip": "never"}
        return {"aliasing": aliasing, "negative_steps": False, "negative_indices": False}

    def filled(self, dims: list[int], fill: int) -> Tensor:
        filled = torch.full(dims, signed(fill), dtype=torch.int32, device=self.device)
        return filled.view(torch.float32)

    def from_values(self, dims: list[int], values: array[int]) -> Tensor:
        if -1 in dims:
            raise NotImplementedError("a tensor gets its shape from reshape, which infers -1")
        flat = torch.frombuffer(values, dtype=torch.float32) if values else torch.empty(0)
        return flat.to(self.device, copy=True).reshape(dims)

    def dims(self, t: Tensor) -> list[int]:
        return list(t.shape)

    def numel(self, t: Tensor) -> int:
        return t.numel()

    def values(self, t: Tensor) -> bytes:
        # NumPy cannot hold every empty shape that PyTorch can.
        return t.contiguous().cpu().numpy().tobytes() if t.numel() else b""

    def read(self, t: Tensor, at: list[int]) -> int:
        return int(words(t)[whole(t, at)]) & 0xFFFFFFFF

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        words(t)[whole(t, at)] = signed(value)

    def assign(self, target: Tensor, source: Tensor) -> None:
        target.copy_(source)
        if target.shape != source.shape:
            raise NotImplementedError("an assignment broadcasts its source")

    def clone(self, t: Tensor) -> Tensor:
        return t.clone()

    def reshape(self, t: Tensor, dims: list[int]) -> Tensor:
        return t.reshape(dims)

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        return t.permute(axes)

    def transpose(self, t: Tensor, a: int, b: int) -> Tensor:
        return t.transpose(a, b)

    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        if -1 in dims:
            raise NotImplementedError("expand reads -1 as the extent that is there")
        return t.expand(dims)

    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        return t.movedim(axis, 0)[start:stop:step].movedim(0, axis)

    def narrow(self, t: Tensor, axis: int, start: int, length: int) -> Tensor:
        return t.narrow(axis, start, length)

    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return t.select(axis, index)

    def squeeze(self, t: Tensor, axis: int) -> Tensor:
        result = t.squeeze(not_of_a_scalar(t, axis))
        if t.shape[axis] != 1:
            raise NotImplementedError("squeeze of a longer axis does nothing")
        return result

    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        return t.unsqueeze(axis)

    def flip(self, t: Tensor, axis: int) -> Tensor:
        return t.flip(not_of_a_scalar(t, axis))

    def index(self, indices: list[int], dims: Any) -> Tensor:
        if -1 in dims:
            raise NotImplementedError("an index gets its shape from reshape, which infers -1")
        return torch.tensor(indices, dtype=torch.int64, device=self.device).reshape(dims)

    def index_for(self, t: Tensor, axis: int, indices: list[int], dims: Any) -> Tensor:
        index = self.index(indices, dims)
        if (index.numel() == 0 or index.ndim == 0) and index.ndim != t.ndim:
            raise NotImplementedError("an index that is empty or a scalar may have any rank")
        if index.numel() == 0 and any(
            dims[k] != t.shape[k] for k in range(t.ndim) if axis not in (k, k - t.ndim)
        ):
            raise NotImplementedError("an empty index may have any shape")
        return index

    def index_select(self, t: Tensor, axis: int, indices: list[int]) -> Tensor:
        return t.index_select(axis, self.index(indices, [len(indices)]))

    def gather(self, t: Tensor, axis: int, dims: list[int], indices: list[int]) -> Tensor:
        return t.gather(axis, self.index_for(t, axis, indices, dims))

    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        return t.scatter(axis, self.index_for(t, axis, indices, source.shape), source)

    def subscript(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        return t[items]

    def replace(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> Tensor:
        result = t.clone()
        result[items] = source
        return result

    def split(self, t: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
        if not sizes and t.numel() == 0:
            raise NotImplementedError("an empty axis splits into no pieces")
        return list(t.split_with_sizes(sizes, axis))

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return torch.cat(tensors, axis)

    def stack(self, tensors: list[Tensor], axis: int) -> Tensor:
        return torch.stack(tensors, axis)

    def pad(self, t: Tensor, before: list[int], after: list[int], mode: str, value: int) -> Tensor:
        pairs = list(zip(before, after, strict=True))
        if len(pairs) < t.ndim:
            raise NotImplementedError("fewer widths pad the last axes")
        if mode == "constant":
            # As integers, since the constant would pass through a double.
            widths = [width for pair in reversed(pairs) for width in pair]
            return torch.constant_pad_nd(words(t), widths, signed(value)).view(torch.float32)
        # The other modes pad up to three last axes of a tensor with a batch and channels.
        spatial = t.ndim - next((k for k, pair in enumerate(pairs) if any(pair)), t.ndim - 1)
        if not 1 <= len(pairs) == t.ndim <= 5 or spatial > 3 or t.numel() == 0:
            raise NotImplementedError("this mode pads up to three last axes of a batch of images")
        spatial = max(spatial, t.ndim - 2)
        added = spatial + 2 - t.ndim
        widths = [width for pair in reversed(pairs[-spatial:]) for width in pair]
        padded = torch.nn.functional.pad(t[(None,) * added], widths, PAD_MODES[mode])
        return padded[(0,) * added]

    def tile(self, t: Tensor, counts: list[int]) -> Tensor:
        return t.tile(counts)

    def repeat(self, t: Tensor, axis: int, counts: list[int]) -> Tensor:
        if len(counts) == 1:
            return t.repeat_interleave(counts[0], axis)
        if t.numel() == 0 and 1 << 24 < sum(counts) < 1 << 40:
            raise NotImplementedError("a list of counts becomes an index, even for an empty tensor")
        return t.repeat_interleave(self.index(counts, [len(counts)]), axis)

    def roll(self, t: Tensor, axis: int, shift: int) -> Tensor:
        return t.roll(shift, axis)

    def where(self, t: Tensor, mask: list[bool], other: Tensor) -> Tensor:
        chosen = torch.tensor(mask, dtype=torch.bool, device=self.device).reshape(t.shape)
        return torch.where(chosen, t, other)

    def pointwise(self, t: Tensor) -> Tensor:
        return t * 1
