"""tinygrad, with kernels that clang builds or that it emulates. A program is one lazy graph."""

from __future__ import annotations

import functools
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
from tinygrad import Tensor, TinyJit, dtypes
from tinygrad.engine.jit import JitError
from tinygrad.nn.state import safe_load, safe_save

from tensorlaws import ArrayApi, Unsupported
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    has_mask,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    with_arrays,
)

Array = Any
MODES = {"constant": "constant", "edge": "replicate", "reflect": "reflect", "wrap": "circular"}
INDEX_DTYPES = ["i32", "i64", "i16", "i8", "u8"]
OPTIONS: dict[str, list[str]] = {
    "device": ["PYTHON", "CPU"],
    "target": ["lazy", "realised"],
    "operands": ["lazy", "realised"],
    "mode": ["lazy", "jit"],
    "scalar": ["tensor", "number"],
    "index_dtype": INDEX_DTYPES,
    "index_layout": list(LAYOUTS),
    "exchange": ["numpy", "buffer", "pickle", "safetensors"],
    "host_layout": ["dense", "column_major", "gappy", "reversed"],
}
VIEWS = [
    "from_values", "filled", "clone", "reshape", "permute", "transpose", "broadcast_to", "narrow",
    "squeeze", "unsqueeze", "flip", "subscript", "split", "exchange",
]  # fmt: skip
COPIES = [
    "index_select", "gather", "scatter", "replace", "pick", "triangle", "concat", "stack", "pad",
    "tile", "repeat", "roll", "where", "pointwise",
]  # fmt: skip


def listed(tensors: Any) -> list[Array]:
    return tensors if isinstance(tensors, list) else [tensors]


def jitted(function: Callable[..., Any]) -> Callable[..., Any]:
    """TinyJit runs a function, then records it, and replays it only from the third call on."""

    def step(*inputs: Array) -> list[Array]:
        # A view that it returned would keep showing the input of the recorded call.
        outputs = [t.clone() for t in function(*inputs)]
        Tensor.realize(*outputs, *inputs)
        return outputs

    jit = TinyJit(step)

    def call(*inputs: Array) -> list[Array]:
        try:
            while jit.cnt < 2:
                jit(*(t.zeros_like().clone(t.device) for t in inputs))
            outputs = jit(*inputs)
        except JitError as error:
            if "didn't JIT anything" in str(error):
                return list(function(*inputs))
            raise Unsupported(f"TinyJit: {str(error).partition(':')[0]}") from error
        # Each replay writes to the same buffers.
        return [t.clone().realize() for t in outputs]

    return call


class Adapter(ArrayApi):
    # It refuses a write to a tensor that another, not yet computed, is made from.
    write = write_flat = assign = put_copy = None  # type: ignore[assignment]
    _views_for_copies: tuple[Array, ...] = ()

    def __init__(self) -> None:
        if not shutil.which(os.environ.setdefault("CC", shutil.which("clang") or "clang-19")):
            raise ImportError("tinygrad's CPU device needs clang on PATH, or in CC")

    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "f64"],
            "options": dict(OPTIONS),
            "index_dtypes": INDEX_DTYPES,
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "nans": False,
            "subnormals": False,
            "default_cases": 10,
        }

    def compile(self, function: Callable[..., Any]) -> Any:
        self._views_for_copies = ()
        return jitted(function) if self._option("mode") == "jit" else function

    def _option(self, name: str) -> Any:
        return self.options.get(name, OPTIONS[name][0])

    def _afford(self, cells: int) -> None:
        if self.options["device"] == "PYTHON" and cells > 200:
            raise Unsupported("the emulator is too slow for over 200 cells")

    def _tensor(self, cells: Any, dtype: Any = None) -> Array:
        t = Tensor(cells, device=self.options["device"], dtype=dtype)
        self._afford(t.numel())
        return t

    def _index(self, indices: Any) -> Array:
        return self._tensor(indices, dtypes.int32)

    def _strided_like(self, host: Any) -> Array:
        """A copy from the host is dense, so the layout is made again with tinygrad's views."""
        if host.flags.c_contiguous:
            return self._tensor(host.flatten()).reshape(host.shape)
        if 0 in host.strides:
            kept = tuple(slice(None if stride else 1) for stride in host.strides)
            return self._tensor(host[kept].copy()).expand(host.shape)
        if min(host.strides) < 0:
            return self._tensor(np.flip(host).copy()).flip(tuple(range(host.ndim)))
        if host.flags.f_contiguous:
            return self._tensor(host.T.copy()).permute(tuple(range(host.ndim))[::-1])
        return self._tensor(host.repeat(2, -1))[..., ::2]

    def _positions(self, indices: list[int], dims: list[int]) -> Array:
        return self._strided_like(index_of(indices, dims, {"index_dtype": "i32"} | self.options))

    def _from_the_front(self, indices: list[int], dims: list[int]) -> Array:
        if min(indices, default=0) < 0:
            raise Unsupported("as in PyTorch, gather and scatter take no negative index")
        return self._positions(indices, dims)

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
        return t[(slice(None),) * (axis % t.ndim) + (self._positions(indices, [len(indices)]),)]

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return t.gather(axis, self._from_the_front(indices, dims))

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return t.scatter(axis, self._from_the_front(indices, source.shape), source)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        return t[self._items(items)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        # A clone of what is still on the host shares its cells: see libraries/tinygrad/known.
        is_realised = self.options["target"] == "realised" and t.numel() > 0
        result = t.realize().clone().realize() if is_realised else t.clone()
        result[self._items(items)] = source
        return result

    def _key(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        if has_mask(items):
            raise Unsupported("a subscript takes no mask")
        return with_arrays(items, self._strided_like)

    def pick(self, t: Array, items: tuple[Any, ...]) -> Array:
        first = items[0] if isinstance(items[0], dict) else {}
        if len(items) == 1 and "mask" in first and len(first["dims"]) == t.ndim:
            return t.masked_select(*with_arrays(items, self._strided_like))
        return t[self._key(items)]

    def put(self, t: Array, items: tuple[Any, ...], source: Array) -> None:
        if any(view.uop.base is t.uop.base for view in self._views_for_copies):
            raise Unsupported("a write would pass through a copy that tinygrad gives as a view")
        key = self._key(items)
        if self._option("target") == "realised":
            t.realize()
        is_lazy = self._option("mode") == "lazy"
        if self._option("scalar") == "number" and source.ndim == 0 and is_lazy:
            source = source.item()
        try:
            t[key] = source
        except RuntimeError as error:
            if "with other uses" in str(error):
                raise Unsupported("it writes to no tensor that a lazy one is made from") from error
            raise

    def triangle(self, t: Array, upper: bool, diagonal: int) -> Array:
        return t.triu(diagonal) if upper else t.tril(diagonal)

    def exchange(self, t: Array) -> Array:
        if self._option("mode") == "jit":
            raise Unsupported("TinyJit replays only kernels")
        self._afford(t.numel())
        route, device = self._option("exchange"), self.options["device"]
        if route == "pickle":
            return pickle.loads(pickle.dumps(t))
        if route == "buffer":
            return self._tensor(t.data().tobytes(), t.dtype).reshape(t.shape)
        if route == "safetensors":
            with tempfile.TemporaryDirectory() as folder:
                path = os.path.join(folder, "t.safetensors")
                safe_save({"t": t}, path)
                return safe_load(path)["t"].to(device).realize()
        host = laid_out(t.numpy(), self._option("host_layout"))
        return self._tensor(np.atleast_1d(host)).reshape(t.shape)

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
        return self._strided_like(mask_of(mask, t.shape, self.options)).where(t, other)

    def pointwise(self, t: Array) -> Array:
        """`contiguous` keeps the two kernels from being folded away."""
        return t.neg().contiguous().neg()


def watched(method: Callable[..., Any], is_copy: bool) -> Callable[..., Any]:
    """Realises the result if the option asks, and notes a `tile` or the like that is a view."""

    @functools.wraps(method)
    def run(self: Adapter, *arguments: Any) -> Any:
        result = method(self, *arguments)
        if self._option("operands") == "realised":
            Tensor.realize(*listed(result))
        operands = (t for one in arguments for t in listed(one) if isinstance(t, Tensor))
        if is_copy and any(t.uop.base is result.uop.base for t in operands):
            self._views_for_copies += (result,)
        return result

    return run


for name in VIEWS + COPIES:
    setattr(Adapter, name, watched(getattr(Adapter, name), name in COPIES))
