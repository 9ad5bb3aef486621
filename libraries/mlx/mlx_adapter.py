"""MLX on the CPU. Each program is one lazy graph, which an option also has compiled."""

from __future__ import annotations

import itertools
import os
import pickle
import tempfile
from collections.abc import Callable
from typing import Any

import mlx.core as mx
import numpy as np

from tensorlaws import ArrayApi, Unsupported
from tensorlaws.numpy_cells import (
    LAYOUTS,
    array_of,
    has_mask,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    spelt_out,
    with_arrays,
)

Array = Any
# Older versions do not clamp a slice that stands beside a list.
OVERRUNS = [int(part) for part in mx.__version__.split(".")[:3]] < [0, 32, 5]
INDEX_DTYPES = ["i32", "i64", "i16", "i8", "u8"]
OPTIONS: dict[str, list[str]] = {
    "target": ["lazy", "realised"],
    "scalar": ["tensor", "number"],
    "index_dtype": INDEX_DTYPES,
    "index_layout": list(LAYOUTS),
    "exchange": ["numpy", "buffer", "dlpack", "pickle", "npy", "npz", "safetensors"],
    "host_layout": ["same", "column_major", "gappy", "reversed"],
}
# It documents that a slice is a copy, so no write reaches a second array.
VIEWS = [
    "clone", "reshape", "permute", "transpose", "broadcast_to", "slice", "narrow", "select",
    "squeeze", "unsqueeze", "flip", "subscript", "split",
]  # fmt: skip


def can_compile() -> bool:
    """`mx.compile` builds its kernels with the `g++` on PATH, which must be a recent one."""
    try:
        mx.eval(mx.compile(lambda x: -(x * x))(mx.ones(3)))
    except RuntimeError:
        return False
    return True


def leaves_its_axis(item: Any, extent: int) -> bool:
    bounds = (item.start, item.stop) if isinstance(item, slice) else ()
    return any(bound is not None and not -extent <= bound < extent for bound in bounds)


def is_one_index(items: tuple[Any, ...], dims: list[int]) -> bool:
    """Whether all the items after the first keep their whole axis."""
    rest = spelt_out(items, len(dims))[1:]
    return len(rest) < len(dims) and all(
        isinstance(item, slice) and item.indices(extent) == (0, extent, 1)
        for item, extent in zip(rest, dims[1:], strict=True)
    )


def strided_like(host: Any) -> Array:
    """`mx.array` keeps any strides but negative ones."""
    if min(host.strides, default=0) >= 0:
        return mx.array(host)
    backward = (slice(None, None, -1),) * host.ndim
    return mx.array(host[backward].copy())[backward]


def through_a_file(t: Array, suffix: str, lay_out: Callable[[Any], Any]) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, f"t.{suffix}")
        if suffix == "npy":
            mx.save(path, t)
            np.save(path, lay_out(np.load(path)))
        elif suffix == "npz":
            mx.savez(path, t=t)
        else:
            mx.save_safetensors(path, {"t": t})
        result = mx.load(path) if suffix == "npy" else mx.load(path)["t"]
        mx.eval(result)  # It reads the file only now.
    return result


class Adapter(ArrayApi):
    xp = mx
    write = write_flat = assign = put_copy = None  # type: ignore[assignment]
    _written: tuple[Array, ...] = ()

    def __init__(self) -> None:
        if "MLX_DISABLE_COMPILE" in os.environ:
            raise SystemExit("mx.compile compiles nothing here: MLX_DISABLE_COMPILE is set")

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "c64"],
            "default_cases": 100,
            "options": {"mode": ["lazy", "compiled"] if can_compile() else ["lazy"], **OPTIONS},
            "aliasing": dict.fromkeys(VIEWS, "never"),
            "integers_as_indices": True,
            "index_dtypes": INDEX_DTYPES,
        }

    def _option(self, name: str) -> Any:
        return self.options.get(name, OPTIONS[name][0])

    def _is_compiled(self) -> bool:
        return self.options.get("mode") == "compiled"

    def _positions(self, indices: list[int], dims: list[int]) -> Array:
        return strided_like(index_of(indices, dims, {"index_dtype": "i32"} | self.options))

    def compile(self, function: Callable[..., Any]) -> Any:
        self._written = ()
        if not self._is_compiled():
            return function

        def pure(*inputs: Array) -> tuple[Any, dict[str, Array]]:
            """A compiled function cannot change its caller's arrays, so it returns those too."""
            outputs = function(*inputs)
            written = set(map(id, self._written))
            return outputs, {str(k): t for k, t in enumerate(inputs) if id(t) in written}

        compiled = mx.compile(pure)

        def call(*inputs: Array) -> Any:
            outputs, changed = compiled(*inputs)
            for k, t in changed.items():
                inputs[int(k)][...] = t
            return outputs

        return call

    def from_values(self, dims: list[int], values: Any) -> Array:
        return mx.array(array_of(self.dtype, dims, values))

    def filled(self, dims: list[int], fill: int) -> Array:
        return mx.full(dims, mx.array(scalar_of(self.dtype, fill)))

    def values(self, t: Array) -> bytes:
        return np.array(t).tobytes() if t.size else b""

    def clone(self, t: Array) -> Array:
        return mx.contiguous(t)

    def index_select(self, t: Array, axis: int, indices: list[int]) -> Array:
        return mx.take(t, self._positions(indices, [len(indices)]), axis)

    def gather(self, t: Array, axis: int, dims: list[int], indices: list[int]) -> Array:
        return mx.take_along_axis(t, self._positions(indices, dims), axis)

    def scatter(self, t: Array, axis: int, indices: list[int], source: Array) -> Array:
        return mx.put_along_axis(t, self._positions(indices, source.shape), source, axis)

    def subscript(self, t: Array, items: tuple[Any, ...]) -> Array:
        if has_mask(items):
            raise Unsupported("it has no operation whose shape depends on cells")
        return t[with_arrays(items, mx.array)]

    def replace(self, t: Array, items: tuple[Any, ...], source: Array) -> Array:
        if OVERRUNS and any(isinstance(item, list) for item in items):
            along = [item for item in spelt_out(items, t.ndim) if item is not None]
            if any(map(leaves_its_axis, along, t.shape)):
                raise Unsupported("it would write outside its buffer: see libraries/mlx/known")
        result = mx.array(t)
        if not has_mask(items):
            result[with_arrays(items, mx.array)] = source
        elif is_one_index(items, t.shape):
            result[mx.array(spelt_out(items, t.ndim)[0])] = source
        else:
            raise Unsupported("an assignment takes a mask only as its one index")
        return result

    def pick(self, t: Array, items: tuple[Any, ...]) -> Array:
        if has_mask(items):
            raise Unsupported("it has no operation whose shape depends on cells")
        key = with_arrays(items, strided_like)
        return t[key[0] if len(key) == 1 else key]

    def put(self, t: Array, items: tuple[Any, ...], source: Array) -> None:
        key = with_arrays(items, strided_like)
        if has_mask(items):
            if any(item not in (..., slice(None)) for item in items[1:]):
                raise Unsupported("an assignment takes a mask only as its one index")
            key = key[:1]
            has_row_axis = source.ndim > t.ndim - key[0].ndim
            if has_row_axis and source.shape[0] < sum(items[0]["mask"]):
                raise Unsupported("it documents that a source has a row for each true cell")
        self._written += (t,)
        if self._option("target") == "realised" and not self._is_compiled():
            mx.eval(t)
        if self._option("scalar") == "number" and source.ndim == 0 and not self._is_compiled():
            source = source.item()
        t[key[0] if len(key) == 1 else key] = source

    def triangle(self, t: Array, upper: bool, diagonal: int) -> Array:
        return mx.triu(t, diagonal) if upper else mx.tril(t, diagonal)

    def exchange(self, t: Array) -> Array:
        if self._is_compiled():
            raise Unsupported("a compiled function cannot evaluate an array")
        route, layout = self._option("exchange"), self._option("host_layout")

        def lay_out(host: Any) -> Any:
            return host if layout == "same" else laid_out(host, layout)

        if route == "pickle":
            return pickle.loads(pickle.dumps(t))
        if route in ("npy", "npz", "safetensors"):
            return through_a_file(t, route, lay_out)
        host = lay_out(np.from_dlpack(t) if route == "dlpack" else np.asarray(t))
        try:
            if route == "dlpack":
                return mx.from_dlpack(host)
            return mx.array(memoryview(host) if route == "buffer" else host)
        except ValueError as error:
            if "negative strides" in str(error):
                raise Unsupported("as PyTorch does, it refuses negative strides") from error
            raise

    def split(self, t: Array, axis: int, sizes: list[int]) -> list[Array]:
        if len(set(sizes)) == 1 and sizes[0] > 0:
            return list(mx.split(t, len(sizes), axis))
        return list(mx.split(t, list(itertools.accumulate(sizes[:-1])), axis))

    def pad(self, t: Array, before: list[int], after: list[int], mode: Any, value: int) -> Array:
        if f'"{mode}"' not in str(mx.pad.__doc__) or not before:
            raise Unsupported("it has no such mode, and pads no scalar")
        return mx.pad(
            t, list(zip(before, after, strict=True)), mode, mx.array(scalar_of(self.dtype, value))
        )

    def repeat(self, t: Array, axis: int, counts: list[int]) -> Array:
        if len(counts) != 1:
            raise Unsupported("repeat takes one count")
        return mx.repeat(t, counts[0], axis)

    def where(self, t: Array, mask: list[bool], other: Array) -> Array:
        return mx.where(strided_like(mask_of(mask, t.shape, self.options)), t, other)

    def pointwise(self, t: Array) -> Array:
        """Two kernels, which `mx.compile` makes one of."""
        return ~(~t) if self.dtype == "bool" else -(-t)  # noqa: B002
