"""tinygrad, with kernels that clang builds or that it emulates. A program is one lazy graph."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from typing import Any

from tinygrad import Tensor, dtypes

from tensorlaws import ArrayApi, Unsupported
from tensorlaws.numpy_cells import NAMES, array_of, has_mask, scalar_of

Array = Any
MODES = {"constant": "constant", "edge": "replicate", "reflect": "reflect", "wrap": "circular"}


class Adapter(ArrayApi):
    # It refuses a write to a tensor that another, not yet computed, is made from.
    write = write_flat = assign = None  # type: ignore[assignment]

    def __init__(self) -> None:
        if not shutil.which(os.environ.setdefault("CC", shutil.which("clang") or "clang-19")):
            raise ImportError("tinygrad's CPU device needs clang on PATH, or in CC")

    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "f64"],
            "options": {"device": ["PYTHON", "CPU"], "target": ["lazy", "realised"]},
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "nans": False,
            "subnormals": False,
            "default_cases": 10,
        }

    def compile(self, function: Callable[..., Any]) -> Any:
        return function

    def _afford(self, cells: int) -> None:
        if self.options["device"] == "PYTHON" and cells > 200:
            raise Unsupported("the emulator is too slow for over 200 cells")

    def _tensor(self, cells: Any, dtype: Any = None) -> Array:
        t = Tensor(cells, device=self.options["device"], dtype=dtype)
        self._afford(t.numel())
        return t

    def _index(self, indices: Any) -> Array:
        return self._tensor(indices, dtypes.int32)

    def _from_the_front(self, indices: list[int]) -> Array:
        if min(indices, default=0) < 0:
            raise Unsupported("as in PyTorch, gather and scatter take no negative index")
        return self._index(indices)

    def _items(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        if has_mask(items):
            raise Unsupported("it takes no mask")
        # It reads an empty list as floats.
        return tuple(self._index([]) if one == [] else one for one in items)

    def from_values(self, dims: list[int], values: Any) -> Array:
        """An array of rank 0 would become a constant, which is on no device."""
        return self._tensor(array_of(self.dtype, dims or [1], values)).reshape(dims)

    def filled(self, dims: list[int], fill: int) -> Array:
        value, dtype = scalar_of(self.dtype, fill).item(), getattr(dtypes, NAMES[self.dtype])
        return Tensor.full(tuple(dims), value, dtype=dtype, device=self.options["device"])

    def dtype_of(self, t: Array) -> str:
        return next(
            (n for n, full in NAMES.items() if getattr(dtypes, full, 0) == t.dtype), "other"
        )

    def values(self, t: Array) -> bytes:
        self._afford(t.numel())
        return bytes(t.numpy().tobytes())

    def clone(self, t: Array) -> Array:
        return t.clone()

    def reshape(self, t: Array, dims: list[int]) -> Array:
        return t.reshape(dims)

    def permute(self, t: Array, axes: list[int]) -> Array:
        return t.permute(axes)

    def transpose(self, t: Array, a: int, b: int) -> Array:
        return t.transpose(a, b)

    def broadcast_to(self, t: Array, dims: list[int]) -> Array:
        return t.expand(dims)

    def narrow(self, t: Array, axis: int, start: int, length: int) -> Array:
        first = start + t.shape[axis] if start < 0 else start
        return t.shrink(
            tuple((first, first + length) if k == axis % t.ndim else None for k in range(t.ndim))
        )

    def squeeze(self, t: Array, axis: int) -> Array:
        return t.squeeze(axis)

    def unsqueeze(self, t: Array, axis: int) -> Array:
        return t.unsqueeze(axis)

    def flip(self, t: Array, axis: int) -> Array:
        return t.flip(axis)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return t[(slice(None),) * (axis % t.ndim) + (self._index(indices),)]

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return t.gather(axis, self._from_the_front(indices).reshape(dims))

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return t.scatter(axis, self._from_the_front(indices).reshape(source.shape), source)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[self._items(items)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        # A clone of what is still on the host shares its cells: see libraries/tinygrad/known.
        is_realised = self.options["target"] == "realised" and t.numel() > 0
        result = t.realize().clone().realize() if is_realised else t.clone()
        result[self._items(items)] = source
        return result

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        return list(t.split(sizes, axis))

    def concat(self, tensors: list[Array], axis: int) -> Array:
        return Tensor.cat(*tensors, dim=axis)

    def stack(self, tensors: list[Array], axis: int) -> Array:
        return Tensor.stack(*tensors, dim=axis)

    def pad(self, t: Array, before: list[int], after: list[int], mode: str, value: int) -> Array:
        if mode == "reflect" and 0 in t.shape:
            raise Unsupported("each width of a reflection is less than its extent, even 0")
        widths = tuple(zip(before, after, strict=True))
        return t.pad(widths, MODES[mode], scalar_of(self.dtype, value).item())

    def tile(self, t: Array, counts: list[int]) -> Array:
        return t.repeat(counts)

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) != 1:
            raise Unsupported("repeat_interleave takes one count")
        return t.repeat_interleave(counts[0], axis)

    def roll(self, t: Array, axis: int, shift: int) -> Array:
        return t.roll(shift, axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return self._tensor(mask, dtypes.bool).reshape(t.shape).where(t, other)

    def pointwise(self, t: Array) -> Array:
        """`contiguous` keeps the two kernels from being folded away."""
        return t.neg().contiguous().neg()
