"""ggml's CPU backend, through ctypes. Each step is computed at once, in one arena.

ggml aborts on what it does not take. So where it asserts dense cells or dense rows, the adapter
calls `ggml_cont` first, as its users do. Where it asserts nothing, a view is passed straight on.
"""

from __future__ import annotations

import builtins
import ctypes
import itertools
import math
import mmap
import os
import sys
import tempfile
from ctypes import c_bool, c_char, c_float, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tensorlaws import Unsupported, stand_in
from tensorlaws.numpy_cells import spelt_out

# For each of our types: ggml's number for it, and its width. Few kernels take 8 bytes.
TYPES = {
    "f32": (0, 4),
    "f16": (1, 2),
    "bf16": (30, 2),
    "i8": (24, 1),
    "i16": (25, 2),
    "i32": (26, 4),
}
OUR_TYPES = {number: name for name, (number, _) in TYPES.items()}
FLOATS = "f32 f16 bf16"
ARENA = 32 << 30
MAP_NORESERVE = 0x4000
INDEX_TYPES = {"i32": (26, np.int32), "i64": (27, np.int64)}
# ggml_tri_type, by whether it is the upper triangle and by its diagonal.
TRIANGLES = {(True, 0): 0, (True, 1): 1, (False, 0): 2, (False, -1): 3}
OPTIONS: dict[str, list[Any]] = {
    "threads": [1, 3],
    "index_dtype": list(INDEX_TYPES),
    "index_layout": ["dense", "gappy", "broadcast"],
    "exchange": ["backend", "gguf"],
}


class Header(ctypes.Structure):
    """The start of a `ggml_tensor`."""

    _fields_ = (("type", c_int), ("buffer", c_void_p), ("ne", c_int64 * 4), ("nb", c_size_t * 4))


class Arena(ctypes.Structure):
    _fields_ = (("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool))


class GgufParams(ctypes.Structure):
    _fields_ = (("no_alloc", c_bool), ("context", ctypes.POINTER(c_void_p)))


class Tensor(NamedTuple):
    """ggml has four axes, innermost first, and keeps no rank."""

    pointer: Any
    rank: int

    @property
    def ne(self) -> list[int]:
        return list(self.pointer.contents.ne)

    @property
    def nb(self) -> list[int]:
        return list(self.pointer.contents.nb)

    @property
    def shape(self) -> list[int]:
        return self.ne[: self.rank][::-1]

    def dim(self, axis: int) -> int:
        return self.rank - 1 - axis % self.rank


def four(dims: list[int], rest: int = 1) -> list[int]:
    if len(dims) > 4:
        raise Unsupported("a tensor has four axes")
    return [*dims[::-1], *[rest] * (4 - len(dims))]


def c_int64s(numbers: list[int]) -> list[c_int64]:
    return [c_int64(number) for number in numbers]


class Window(NamedTuple):
    """What a subscript keeps of each of ggml's axes. An index keeps its whole axis, `dim`."""

    kept: list[range]
    picked: list[int]
    item: dict[str, Any] | None
    dim: int


def window_of(t: Tensor, items: tuple[Any, ...]) -> Window:
    arrays = [item for item in items if isinstance(item, dict)]
    if arrays[1:] or any("mask" in item for item in arrays):
        raise Unsupported("it takes one index of rows, and no mask")
    kept, picked, dim = [range(n) for n in t.ne], [], 0
    dims = reversed(range(t.rank))
    for item in spelt_out(items, t.rank):
        if item is None:
            picked.append(1)
        elif isinstance(item, dict):
            dim = next(dims)
            picked += item["dims"]
        elif isinstance(item, builtins.slice):
            k = next(dims)
            kept[k] = kept[k][item]
            picked.append(len(kept[k]))
        else:
            k = next(dims)
            kept[k] = kept[k][item:][:1]
    return Window(kept, picked, arrays[0] if arrays else None, dim)


def strides_of(t: Tensor, kept: list[range]) -> tuple[list[int], int]:
    """The strides and the offset of a window, in bytes."""
    nb = [n * (one.step if len(one) > 1 else 1) for n, one in zip(t.nb, kept, strict=True)]
    return nb, sum(n * one.start for n, one in zip(t.nb, kept, strict=True)) if all(kept) else 0


class Adapter:
    def __init__(self) -> None:
        # Threads that spin would starve each other on a busy machine.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        # An abort would first wait for a debugger to print its stack.
        os.environ.setdefault("GGML_NO_BACKTRACE", "1")
        try:
            self.lib = ctypes.CDLL(str(Path(sys.prefix, "lib", "libggml-cpu.so")))
        except OSError as error:
            raise ImportError(f"install conda-forge's llama.cpp beside Python: {error}") from None
        self.lib.ggml_cpu_init()
        # Only the pages that a program touches take memory.
        self.arena = mmap.mmap(-1, ARENA, mmap.MAP_PRIVATE | MAP_NORESERVE)
        start = ctypes.addressof(c_char.from_buffer(self.arena))
        self.context = c_void_p(self._call(c_void_p, "init", Arena(ARENA, start, False)))

    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": list(TYPES),
            "options": dict(OPTIONS),
            "index_dtypes": list(INDEX_TYPES),
            "max_rank": 4,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "inferred_extent": False,
            "negative_steps": False,
            "negative_indices": False,
            "nans": False,
            "wide_pads": False,  # It aborts on them.
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.threads = dtype, options["threads"]
        self.options = {name: values[0] for name, values in OPTIONS.items()} | options
        self.lib.ggml_reset(self.context)

    def _call(self, result: Any, name: str, *arguments: Any) -> Any:
        function = getattr(self.lib, f"ggml_{name}")
        function.restype = result
        return function(*(one.pointer if isinstance(one, Tensor) else one for one in arguments))

    def _node(self, name: str, *arguments: Any) -> Any:
        return self._call(ctypes.POINTER(Header), name, self.context, *arguments)

    def _run(self, rank: int, name: str, *arguments: Any) -> Tensor:
        node = self._node(name, *arguments)
        graph = c_void_p(self._call(c_void_p, "new_graph_custom", self.context, c_size_t(16), 0))
        self.lib.ggml_build_forward_expand(graph, node)
        if status := self.lib.ggml_graph_compute_with_ctx(self.context, graph, self.threads):
            raise RuntimeError(f"ggml_status {status}")
        # A leaf, so that no later graph computes it again over a write.
        return Tensor(self._node("view_tensor", node), rank)

    def _only(self, name: str, dtypes: str) -> None:
        if self.dtype not in dtypes.split():
            raise Unsupported(f"ggml_{name} takes only {dtypes}")

    def _dense(self, t: Tensor) -> Tensor:
        return t if self._call(c_bool, "is_contiguous", t) else self.clone(t)

    def _dense_rows(self, t: Tensor) -> Tensor:
        return t if t.nb[0] == TYPES[self.dtype][1] else self.clone(t)

    def _new(self, dtype: str, dims: list[int], cells: bytes) -> Tensor:
        t = Tensor(self._node("new_tensor_4d", TYPES[dtype][0], *c_int64s(four(dims))), len(dims))
        if cells:
            ctypes.memmove(self._call(c_void_p, "get_data", t), cells, len(cells))
        return t

    def _index(self, host: Any, dtype: str, layout: str) -> Tensor:
        """Of rank 3 at most. A view cannot stride axis 0, so gaps are made by a permute."""
        number, kind = INDEX_TYPES[dtype]
        host, ne = np.array(host, kind, order="C"), four(list(host.shape))
        if layout == "broadcast" and host.size and (host == host[..., :1, :]).all():
            host = np.broadcast_to(host[..., :1, :].copy(), host.shape)
        elif layout == "gappy":
            host = host.repeat(2, -1)[..., ::2]
        room = self._node("new_tensor_1d", number, c_int64(2 * host.size))
        if not host.size:
            return Tensor(self._node("reshape_4d", room, *c_int64s(ne)), host.ndim)
        cells: Any = (c_char * (2 * host.nbytes)).from_address(
            self._call(c_void_p, "get_data", room)
        )
        np.ndarray(host.shape, kind, cells, 0, host.strides)[...] = host
        nb = four(list(host.strides), 0)
        view = self._run(4, "view_4d", room, *c_int64s([1, *ne[:3], *nb[:3], 0]))
        return self._moved(view, host.ndim, [1, 2, 3, 0])

    def _moved(self, t: Tensor, rank: int, order: list[int]) -> Tensor:
        """ggml's axis `k` of the result is `order[k]` of `t`. `ggml_permute` takes the inverse."""
        return self._run(rank, "permute", t, *map(order.index, range(4)))

    def _number(self, bits: int) -> Any:
        if self.dtype == "bf16":
            return c_float.from_buffer_copy((bits << 16).to_bytes(4, "little"))
        width = TYPES[self.dtype][1]
        number = np.frombuffer(bits.to_bytes(width, "little"), f"{self.dtype[0]}{width}").item()
        return c_float(number) if self.dtype[0] == "f" else number

    def _get(self, suffix: str, t: Tensor, *at: int) -> int:
        width = TYPES[self.dtype][1]
        if self.dtype[0] == "i":
            return int(self._call(c_int, f"get_i32_{suffix}", t, *at) % (1 << 8 * width))
        number = self._call(c_float, f"get_f32_{suffix}", t, *at)
        cell = np.array(number, "f2" if self.dtype == "f16" else "f4").tobytes()
        return int.from_bytes(cell[-width:], "little")

    def _set(self, suffix: str, t: Tensor, value: int, *at: int) -> None:
        kind = "i32" if self.dtype[0] == "i" else "f32"
        self._call(None, f"set_{kind}{suffix}", t, *at, self._number(value))

    def from_values(self, dims: list[int], values: Any) -> Tensor:
        return self._new(self.dtype, dims, bytes(values))

    def filled(self, dims: list[int], fill: int) -> Tensor:
        t = self._new(self.dtype, dims, b"")
        self._set("", t, fill)
        return t

    def dims(self, t: Tensor) -> list[int]:
        return t.shape

    def numel(self, t: Tensor) -> int:
        return int(self._call(c_int64, "nelements", t))

    def dtype_of(self, t: Tensor) -> object:
        return OUR_TYPES.get(t.pointer.contents.type, t.pointer.contents.type)

    def values(self, t: Tensor) -> bytes:
        """By its strides, so that a fault of `ggml_cont` is not blamed on a view."""
        if 0 in t.ne:
            return b""
        size, data = self._call(c_size_t, "nbytes", t), self._call(c_void_p, "get_data", t)
        cells: Any = (c_char * size).from_address(data)
        return np.ndarray(t.ne[::-1], f"u{TYPES[self.dtype][1]}", cells, 0, t.nb[::-1]).tobytes()

    def read(self, t: Tensor, at: list[int]) -> int:
        return self._get("nd", t, *four([k % n for k, n in zip(at, t.shape, strict=True)], 0))

    def read_flat(self, t: Tensor, index: int) -> int:
        return self._get("1d", t, index % self.numel(t))

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        self._set("_nd", t, value, *four([k % n for k, n in zip(at, t.shape, strict=True)], 0))

    def write_flat(self, t: Tensor, index: int, value: int) -> None:
        self._set("_1d", t, value, index % self.numel(t))

    def assign(self, target: Tensor, source: Tensor) -> None:
        self._run(target.rank, "cpy", source, target)

    def clone(self, t: Tensor) -> Tensor:
        return self._run(t.rank, "cont", t)

    def reshape(self, t: Tensor, dims: list[int]) -> Tensor:
        name = "reshape_4d" if self._call(c_bool, "is_contiguous", t) else "cont_4d"
        return self._run(len(dims), name, t, *c_int64s(four(dims)))

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        return self._moved(t, t.rank, [*map(t.dim, axes[::-1]), *range(t.rank, 4)])

    def transpose(self, t: Tensor, a: int, b: int) -> Tensor:
        axes = list(range(t.rank))
        if axes:
            if {t.dim(a), t.dim(b)} == {0, 1}:
                return self._run(t.rank, "transpose", t)
            axes[a], axes[b] = axes[b], axes[a]
        return self.permute(t, axes)

    @stand_in
    def squeeze(self, t: Tensor, axis: int) -> Tensor:
        return self._moved(t, t.rank - 1, sorted(range(4), key=lambda k: k == t.dim(axis)))

    @stand_in
    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        four([*t.shape, 1])
        order = [0, 1, 2]
        order.insert(t.rank - axis % (t.rank + 1), 3)
        return self._moved(t, t.rank + 1, order)

    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        dim, kept = t.dim(axis), range(t.shape[axis])[start:stop:step]
        if dim == 0 and step > 1 and len(kept) > 1:
            raise Unsupported("a view cannot stride the last axis")
        if t.ne[0] > 1:
            t = self._dense_rows(t)
        ne, nb = t.ne, t.nb
        offset = kept.start * nb[dim]
        ne[dim], nb[dim] = len(kept), nb[dim] * (step if len(kept) > 1 else 1)
        return self._run(t.rank, "view_4d", t, *c_int64s([*ne, *nb[1:], offset]))

    def narrow(self, t: Tensor, axis: int, start: int, length: int) -> Tensor:
        first = start + t.shape[axis] if start < 0 else start
        return self.slice(t, axis, first, first + length, 1)

    @stand_in
    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return self.squeeze(self.narrow(t, axis, index, 1), axis)

    @stand_in
    def split(self, t: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
        ends = itertools.accumulate(sizes)
        return [self.narrow(t, axis, end - n, n) for end, n in zip(ends, sizes, strict=True)]

    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        self._only("repeat", f"{FLOATS} i16 i32")
        return self._run(len(dims), "repeat_4d", self._dense_rows(t), *c_int64s(four(dims)))

    def tile(self, t: Tensor, counts: list[int]) -> Tensor:
        return self.broadcast_to(t, [n * k for n, k in zip(t.shape, counts, strict=True)])

    @stand_in
    def repeat(self, t: Tensor, axis: int, counts: list[int]) -> Tensor:
        """A nearest-neighbour upscale by a whole factor."""
        self._only("interpolate", "f32")
        if len(counts) != 1:
            raise Unsupported("an upscale has one factor")
        ne = t.ne
        ne[t.dim(axis)] *= counts[0]
        return self._run(t.rank, "interpolate", t, *c_int64s(ne), 0)

    def _rows(self, t: Tensor, index: Tensor) -> Tensor:
        self._only("get_rows", f"{FLOATS} i32")
        rows = self._run(t.rank, "get_rows", t, index)
        # It gives every float as an f32.
        narrow = self.dtype in ("f16", "bf16")
        return self._run(t.rank, "cast", rows, TYPES[self.dtype][0]) if narrow else rows

    def index_select(self, t: Tensor, axis: int, indices: list[int]) -> Tensor:
        order, dim = [0, 1, 2, 3], t.dim(axis)
        order[1], order[dim] = dim, 1
        rows = self._moved(t, 4, order)
        host = np.broadcast_to(indices, [*rows.shape[:2], len(indices)])
        index = self._index(host, "i32", self.options["index_layout"])
        # get_rows takes dense rows as a precondition.
        rows = self._dense_rows(rows) if dim else self.clone(rows)
        picked = self._moved(self._rows(rows, index), t.rank, order)
        return self._dense_rows(picked)

    def _lanes(self, t: Tensor, axis: int) -> Tensor:
        """Rows of one cell, in a batch for each lane along the axis."""
        last = self.transpose(t, axis, -1)
        return self.reshape(last, [math.prod(last.shape[:-1]), last.shape[-1], 1])

    def _lane_index(self, dims: list[int], axis: int, indices: list[int], dtype: str) -> Tensor:
        host = np.array(indices).reshape(dims).swapaxes(axis, -1)
        host = host.reshape(math.prod(host.shape[:-1]), dims[axis])
        return self._index(host, dtype, self.options["index_layout"])

    def _from_lanes(self, lanes: Tensor, dims: list[int], axis: int) -> Tensor:
        swapped = list(dims)
        swapped[axis], swapped[-1] = dims[-1], dims[axis]
        return self._dense_rows(self.transpose(self.reshape(lanes, swapped), axis, -1))

    @stand_in
    def gather(self, t: Tensor, axis: int, dims: list[int], indices: list[int]) -> Tensor:
        rows = self._rows(self._lanes(t, axis), self._lane_index(dims, axis, indices, "i32"))
        return self._from_lanes(rows, dims, axis)

    @stand_in
    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        self._only("set_rows", FLOATS)
        if 0 in source.shape:
            raise Unsupported("ggml_set_rows takes its batch modulo that of the index")
        rows = self._lanes(source, axis)
        if self.dtype != "f32":
            rows = self._run(3, "cast", rows, TYPES["f32"][0])
        index = self._lane_index(source.shape, axis, indices, self.options["index_dtype"])
        lanes = self._run(3, "set_rows", self._lanes(self.clone(t), axis), rows, index)
        return self._from_lanes(lanes, t.shape, axis)

    def _view(self, t: Tensor, kept: list[range]) -> Tensor:
        """A view's axis 0 is dense, so one that is not changes places with one that is."""
        ne, (nb, offset) = [len(one) for one in kept], strides_of(t, kept)
        dense = [k for k in range(4) if ne[k] <= 1 or nb[k] == TYPES[self.dtype][1]]
        if not dense:
            raise Unsupported("a view cannot stride all four axes")
        order = [0, 1, 2, 3]
        order[0], order[dense[0]] = dense[0], 0
        sizes = [*(ne[k] for k in order), *(nb[k] for k in order[1:]), offset]
        return self._moved(self._run(4, "view_4d", t, *c_int64s(sizes)), 4, order)

    def _table(self, t: Tensor, window: Window) -> tuple[Tensor, list[int]]:
        """The window with its indexed axis as ggml's rows, and the order that puts it there."""
        view = self._view(t, window.kept)
        rest = [k for k in range(4) if k != window.dim]
        rest.sort(key=lambda k: (view.nb[k] != TYPES[self.dtype][1], view.ne[k] > 1))
        order = [rest[0], window.dim, *sorted(rest[1:])]
        return self._moved(view, 4, order), order

    def _has_dense_rows(self, t: Tensor) -> bool:
        return bool(self._call(c_bool, "is_contiguous_rows", t))

    def _stretched(self, source: Tensor, dims: list[int]) -> Tensor:
        is_whole = self.numel(source) == math.prod(dims)
        return source if is_whole else self.broadcast_to(source, dims)

    def pick(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        window = window_of(t, items)
        assert window.item is not None
        table, order = self._table(t, window)
        entries = window.item["indices"]
        # get_rows takes only i32, and dense rows as a precondition.
        host = np.broadcast_to(entries, [*table.shape[:2], len(entries)])
        index = self._index(host, "i32", window.item["layout"])
        rows = self._rows(self._dense_rows(table), index)
        return self.reshape(self._moved(rows, 4, [*map(order.index, range(4))]), window.picked)

    def put(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> None:
        window = window_of(t, items)
        if window.item is None:
            self.assign(self._view(t, window.kept), self._stretched(source, window.picked))
            return
        self._only("set_rows", FLOATS)
        table, order = self._table(t, window)
        if not self._has_dense_rows(table):
            raise Unsupported("ggml_set_rows writes only dense rows")
        ne, entries = [len(one) for one in window.kept], window.item["indices"]
        ne[window.dim] = len(entries)
        rows = self._moved(self.reshape(self._stretched(source, window.picked), ne[::-1]), 4, order)
        if self.dtype != "f32":
            rows = self._run(4, "cast", rows, TYPES["f32"][0])
        index = self._index(np.array([entries]), window.item["dtype"], window.item["layout"])
        self._run(
            4, "set_rows", table, rows if self._has_dense_rows(rows) else self.clone(rows), index
        )

    def put_copy(self, t: Tensor, items: tuple[Any, ...], source: Tensor) -> Tensor:
        self._only("set", "f32 i32")
        window, t = window_of(t, items), self._dense(t)
        nb, offset = strides_of(t, window.kept)
        if window.item is not None or (len(window.kept[0]) > 1 and nb[0] != t.nb[0]):
            raise Unsupported("ggml_set takes no index, and cannot stride the last axis")
        shape = [len(one) for one in reversed(window.kept)]
        block = self._stretched(source, window.picked)
        block = block if block.ne == shape[::-1] else self.reshape(block, shape)
        return self._run(t.rank, "set", t, self._dense_rows(block), *c_int64s([*nb[1:], offset]))

    def triangle(self, t: Tensor, upper: bool, diagonal: int) -> Tensor:
        self._only("tri", "f32")
        if t.ne[0] == t.ne[1] and (upper, diagonal) in TRIANGLES:
            return self._run(t.rank, "tri", self._dense(t), TRIANGLES[upper, diagonal])
        if upper or diagonal < 0:
            raise Unsupported("ggml_tri takes squares, and diag_mask_zero keeps a lower triangle")
        return self._run(t.rank, "diag_mask_zero", self._dense_rows(self._dense(t)), diagonal)

    def _through_a_backend(self, t: Tensor) -> Tensor:
        """Only a tensor in a backend's buffer has `get` and `set`, and the arena is not one."""
        context = c_void_p(self._call(c_void_p, "init", Arena(1 << 12, None, True)))
        there, back = (
            Tensor(self._call(ctypes.POINTER(Header), "dup_tensor", context, t), t.rank)
            for _ in range(2)
        )
        cpu = c_void_p(self._call(c_void_p, "backend_cpu_buffer_type"))
        buffer = c_void_p(self._call(c_void_p, "backend_alloc_ctx_tensors_from_buft", context, cpu))
        self.assign(there, t)
        host = ctypes.create_string_buffer(self._call(c_size_t, "nbytes", there))
        self._call(None, "backend_tensor_get", there, host, c_size_t(0), c_size_t(len(host)))
        self._call(None, "backend_tensor_set", back, host, c_size_t(0), c_size_t(len(host)))
        result = self.clone(back)
        self._call(None, "backend_buffer_free", buffer)
        self._call(None, "free", context)
        return result

    def _through_a_file(self, t: Tensor) -> Tensor:
        self.lib.gguf_init_empty.restype = self.lib.gguf_init_from_file.restype = c_void_p
        named = self._call(ctypes.POINTER(Header), "set_name", self._dense(t), b"t")
        written, context = c_void_p(self.lib.gguf_init_empty()), c_void_p()
        self.lib.gguf_add_tensor(written, named)
        with tempfile.TemporaryDirectory() as folder:
            path = os.fsencode(Path(folder, "t.gguf"))
            self.lib.gguf_write_to_file(written, path, False)
            read = self.lib.gguf_init_from_file(path, GgufParams(False, ctypes.pointer(context)))
        self.lib.gguf_free(written)
        if not read:
            raise RuntimeError("gguf_init_from_file refused what gguf_write_to_file wrote")
        loaded = self._call(ctypes.POINTER(Header), "get_tensor", context, b"t")
        result = self.clone(Tensor(loaded, t.rank))
        self.lib.gguf_free(c_void_p(read))
        self._call(None, "free", context)
        return result

    def exchange(self, t: Tensor) -> Tensor:
        if self.options["exchange"] == "gguf":
            return self._through_a_file(t)
        if 0 in t.ne:
            raise Unsupported("a backend gives no buffer for nothing")
        return self._through_a_backend(t)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        joined = tensors[0] if tensors[1:] else self.clone(tensors[0])
        for t in tensors[1:]:
            joined = self._run(t.rank, "concat", joined, t, t.dim(axis))
        return joined

    @stand_in
    def stack(self, tensors: list[Tensor], axis: int) -> Tensor:
        return self.concat([self.unsqueeze(t, axis) for t in tensors], axis)

    def pad(self, t: Tensor, before: list[int], after: list[int], mode: str, value: int) -> Tensor:
        self._only("pad", "f32")
        widths = [n for pair in zip(four(before, 0), four(after, 0), strict=True) for n in pair]
        if mode == "reflect" and not any(widths[2:]) and t.ne[0]:
            return self._run(t.rank, "pad_reflect_1d", self._dense(t), *widths[:2])
        if mode == "wrap":
            return self._run(t.rank, "pad_ext_circular", t, *widths)
        if mode != "constant" or value:
            raise Unsupported("it pads with zeros, wraps, or reflects the last axis")
        return self._run(t.rank, "pad_ext", t, *widths)

    def roll(self, t: Tensor, axis: int, shift: int) -> Tensor:
        self._only("roll", "f32")
        if abs(shift) >= t.shape[axis] or 0 in t.shape:
            raise Unsupported("each shift is less than its extent")
        shifts = [shift * (k == t.dim(axis)) for k in range(4)]
        return self._run(t.rank, "roll", self._dense_rows(t), *shifts)

    def pointwise(self, t: Tensor) -> Tensor:
        self._only("neg", FLOATS)
        return self._run(t.rank, "neg", self._run(t.rank, "neg", self._dense_rows(t)))
