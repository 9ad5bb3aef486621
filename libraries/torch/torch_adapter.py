"""PyTorch as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

from typing import Any

import numpy  # noqa: F401  `values` needs it, and PyTorch would say so only then.
import torch
from torch import Tensor

from tensorlaws import Unsupported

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
STRAY_INDEX = "on a GPU, an index out of range spoils every later request of the process"


DTYPES = {
    "bool": torch.bool, "i8": torch.int8, "u8": torch.uint8, "i16": torch.int16,
    "i32": torch.int32, "i64": torch.int64, "f16": torch.float16, "bf16": torch.bfloat16,
    "f32": torch.float32, "f64": torch.float64, "c64": torch.complex64, "c128": torch.complex128,
}  # fmt: skip
INTEGERS = {1: torch.int8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
CHANNELS_LAST = {4: torch.channels_last, 5: torch.channels_last_3d}


def whole(t: Tensor, at: list[int]) -> tuple[int, ...]:
    if len(at) < t.ndim:
        raise Unsupported("a short coordinate names a subtensor")
    return tuple(at)


def not_of_a_scalar(t: Tensor, axis: int) -> int:
    if t.ndim == 0 and axis in (0, -1):
        raise Unsupported("a scalar takes axis 0 or -1")
    return axis


class Adapter:
    dtype = torch.float32
    channels_last = False
    skips_stray_indices = False

    def __init__(self, device: str = "cpu") -> None:
        self.device = torch.device(device)
        # A device that is missing fails here, and one that is slow to open does so unhurried.
        torch.zeros(1, device=self.device)
        self.skips_stray_indices = self.device.type != "cpu"

    @staticmethod
    def profile() -> dict[str, Any]:
        aliasing = {**dict.fromkeys(VIEWS, "always"), "flip": "never"}
        return {
            "aliasing": aliasing,
            "negative_steps": False,
            "negative_indices": False,
            "dtypes": list(DTYPES),
            "options": {"memory_format": ["contiguous", "channels_last"], "threads": [1, 2, 3]},
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype = DTYPES[dtype]
        self.channels_last = options.get("memory_format") == "channels_last"
        torch.set_num_threads(options.get("threads", 1))

    def laid_out(self, t: Tensor) -> Tensor:
        """Only images and volumes have a second memory format."""
        if not self.channels_last or t.ndim not in CHANNELS_LAST:
            return t
        return t.contiguous(memory_format=CHANNELS_LAST[t.ndim])

    def flat(self, values: Any) -> Tensor:
        flat = torch.frombuffer(values, dtype=self.dtype) if values else torch.empty(0)
        return flat.to(self.device, self.dtype, copy=True)

    def cell(self, value: int) -> Tensor:
        """As a tensor, since a Python number would quiet a NaN."""
        return self.flat(bytearray(value.to_bytes(self.dtype.itemsize, "little")))[0]

    def as_number(self, value: int) -> tuple[torch.dtype, Any]:
        """For a function that takes only a number: a type in which that keeps every bit."""
        number = self.cell(value).item()
        if number == number:
            return self.dtype, number
        if self.dtype.itemsize not in INTEGERS:
            raise Unsupported("a constant is a Python number, which may quiet a NaN")
        integers = INTEGERS[self.dtype.itemsize]
        return integers, self.cell(value).view(integers).item()

    def filled(self, dims: list[int], fill: int) -> Tensor:
        dtype, number = self.as_number(fill)
        return self.laid_out(
            torch.full(dims, number, dtype=dtype, device=self.device).view(self.dtype)
        )

    def from_values(self, dims: list[int], values: Any) -> Tensor:
        if -1 in dims:
            raise Unsupported("a tensor gets its shape from reshape, which infers -1")
        return self.laid_out(self.flat(values).reshape(dims))

    def dims(self, t: Tensor) -> list[int]:
        return list(t.shape)

    def numel(self, t: Tensor) -> int:
        return t.numel()

    def dtype_of(self, t: Tensor) -> object:
        return t.dtype

    def values(self, t: Tensor) -> bytes:
        # NumPy has no bfloat16, and cannot hold every empty shape that PyTorch can.
        held = t.view(torch.int16) if t.dtype == torch.bfloat16 else t
        return held.contiguous().cpu().numpy().tobytes() if t.numel() else b""

    def read(self, t: Tensor, at: list[int]) -> int:
        return int.from_bytes(self.values(t[whole(t, at)]), "little")

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        t[whole(t, at)].copy_(self.cell(value))

    def assign(self, target: Tensor, source: Tensor) -> None:
        target.copy_(source)
        if target.shape != source.shape:
            raise Unsupported("an assignment broadcasts its source")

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
            raise Unsupported("expand reads -1 as the extent that is there")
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
            raise Unsupported("squeeze of a longer axis does nothing")
        return result

    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        return t.unsqueeze(axis)

    def flip(self, t: Tensor, axis: int) -> Tensor:
        return t.flip(not_of_a_scalar(t, axis))

    def index(self, indices: list[int], dims: Any) -> Tensor:
        if -1 in dims:
            raise Unsupported("an index gets its shape from reshape, which infers -1")
        return torch.tensor(indices, dtype=torch.int64, device=self.device).reshape(dims)

    def _along(self, t: Tensor, axis: int, indices: list[int]) -> list[int]:
        if self.skips_stray_indices:
            extent = t.size(axis) if t.ndim else 1
            if not all(0 <= index < extent for index in indices):
                raise Unsupported(STRAY_INDEX)
        return indices

    def _inside(self, t: Tensor, items: tuple[Any, ...]) -> tuple[Any, ...]:
        """The CPU works out which axis each list meets."""
        if self.skips_stray_indices and any(isinstance(item, list) for item in items):
            try:
                torch.empty((), dtype=torch.bool).expand(t.shape)[items]
            except IndexError as error:
                if "out of bounds" in str(error):
                    raise Unsupported(STRAY_INDEX) from None
        return items

    def index_for(self, t: Tensor, axis: int, indices: list[int], dims: Any) -> Tensor:
        index = self.index(self._along(t, axis, indices), dims)
        if (index.numel() == 0 or index.ndim == 0) and index.ndim != t.ndim:
            raise Unsupported("an index that is empty or a scalar may have any rank")
        if index.numel() == 0 and any(
            dims[k] != t.shape[k] for k in range(t.ndim) if axis not in (k, k - t.ndim)
        ):
            raise Unsupported("an empty index may have any shape")
        return index

    def index_select(self, t: Tensor, axis: int, indices: list[int]) -> Tensor:
        return t.index_select(axis, self.index(self._along(t, axis, indices), [len(indices)]))

    def gather(self, t: Tensor, axis: int, dims: list[int], indices: list[int]) -> Tensor:
        return t.gather(axis, self.index_for(t, axis, indices, dims))

    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        return t.scatter(axis, self.index_for(t, axis, indices, source.shape), source)

    def subscript(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        return t[self._inside(t, items)]

    def replace(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> Tensor:
        result = t.clone()
        result[self._inside(t, items)] = source
        return result

    def split(self, t: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
        if not sizes and t.numel() == 0:
            raise Unsupported("an empty axis splits into no pieces")
        return list(t.split_with_sizes(sizes, axis))

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return torch.cat(tensors, axis)

    def stack(self, tensors: list[Tensor], axis: int) -> Tensor:
        return torch.stack(tensors, axis)

    def pad(self, t: Tensor, before: list[int], after: list[int], mode: str, value: int) -> Tensor:
        pairs = list(zip(before, after, strict=True))
        if len(pairs) < t.ndim:
            raise Unsupported("fewer widths pad the last axes")
        if mode == "constant":
            dtype, number = self.as_number(value)
            widths = [width for pair in reversed(pairs) for width in pair]
            return torch.constant_pad_nd(t.view(dtype), widths, number).view(self.dtype)
        # The other modes pad up to three last axes of a tensor with a batch and channels.
        spatial = t.ndim - next((k for k, pair in enumerate(pairs) if any(pair)), t.ndim - 1)
        if not 1 <= len(pairs) == t.ndim <= 5 or spatial > 3 or t.numel() == 0:
            raise Unsupported("this mode pads up to three last axes of a batch of images")
        if t.dtype == torch.bool and mode != "wrap":
            raise Unsupported("it has no kernel that reflects or replicates a bool")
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
            raise Unsupported("a list of counts becomes an index, even for an empty tensor")
        return t.repeat_interleave(self.index(counts, [len(counts)]), axis)

    def roll(self, t: Tensor, axis: int, shift: int) -> Tensor:
        return t.roll(shift, axis)

    def where(self, t: Tensor, mask: list[bool], other: Tensor) -> Tensor:
        chosen = torch.tensor(mask, dtype=torch.bool, device=self.device).reshape(t.shape)
        return torch.where(chosen, t, other)

    def pointwise(self, t: Tensor) -> Tensor:
        return t * True
