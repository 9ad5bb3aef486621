"""PyTorch as a subject. Arguments pass straight through, except where a convention is named."""

from __future__ import annotations

import importlib.util
import io
import pickle
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.dlpack import from_dlpack

from tensorlaws import Unsupported, numpy_cells

Items = tuple[Any, ...]
Out = Tensor | None
ALL = slice(None)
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
ROUTES = ["numpy", "dlpack", "pickle", "save"]
ROUTES += ["safetensors"] if importlib.util.find_spec("safetensors") else []
OPTIONS: dict[str, list[Any]] = {
    "memory_format": ["contiguous", "channels_last"],
    "threads": [1, 2, 3],
    "index_dtype": ["i64", "i32"],
    "index_layout": ["dense", "column_major", "gappy", "broadcast"],
    "scalar": ["tensor", "number"],
    "put_copy_by": ["index_put", "special"],
    "exchange": ROUTES,
    "host_layout": ["same", "column_major", "gappy", "reversed"],
}


def whole(t: Tensor, at: list[int]) -> tuple[int, ...]:
    if len(at) < t.ndim:
        raise Unsupported("a short coordinate names a subtensor")
    return tuple(at)


def not_of_a_scalar(t: Tensor, axis: int) -> int:
    if t.ndim == 0 and axis in (0, -1):
        raise Unsupported("a scalar takes axis 0 or -1")
    return axis


def in_layout(t: Tensor, layout: str) -> Tensor:
    """An equal index or mask. PyTorch has no negative stride, so a reversed one stays dense."""
    if layout == "column_major":
        backward = list(range(t.ndim))[::-1]
        return t.permute(backward).contiguous().permute(backward)
    if layout == "gappy":
        return torch.stack([t, torch.zeros_like(t)], -1)[..., 0]
    if layout == "broadcast" and t.numel():
        for axis in range(t.ndim):
            first = t.narrow(axis, 0, 1).expand_as(t)
            t = first if torch.equal(first, t) else t
    return t


def entries_of(item: dict[str, Any]) -> tuple[list[Any], torch.dtype]:
    if "mask" in item:
        return item["mask"], torch.bool
    return item["indices"], DTYPES[item["dtype"]]


def has_stray_index(t: Tensor, items: Items) -> bool:
    """The CPU works out which axis each index meets."""
    if not any(isinstance(item, list | dict) for item in items):
        return False
    key = tuple(
        torch.tensor(entries_of(item)[0], dtype=entries_of(item)[1]).reshape(item["dims"])
        if isinstance(item, dict)
        else item
        for item in items
    )
    try:
        torch.empty((), dtype=torch.bool).expand(t.shape)[key]
    except IndexError as error:
        return "out of bounds" in str(error)
    return False


def axes_taken(item: Any) -> int:
    if isinstance(item, dict) and "mask" in item:
        return len(item["dims"])
    return 0 if item is None or item is ... else 1


def without_an_ellipsis(t: Tensor, items: Items) -> Items:
    """For the functions that have none. Whole axes at the end need no item."""
    rest = t.ndim - sum(map(axes_taken, items))
    if rest < 0 or sum(item is ... for item in items) > 1 or any(item is None for item in items):
        raise Unsupported("only a subscript reads a new axis, or counts its items")
    spelt = [one for item in items for one in ([ALL] * rest if item is ... else [item])]
    while len(spelt) > 1 and is_whole(spelt[-1]):
        spelt.pop()
    return tuple(spelt) or (ALL,) * min(t.ndim, 1)


def is_whole(item: Any) -> bool:
    return isinstance(item, slice) and item in (ALL, slice(None, None, 1))


def as_index(position: int) -> dict[str, Any]:
    return {"dims": [], "indices": [position], "dtype": "i64", "layout": "dense"}


def spread(source: Tensor, t: Tensor, first: int, end: int, *extents: int) -> Tensor:
    """For a function that does not broadcast: `t`'s shape, with `extents` for some of its axes."""
    return source.expand([*t.shape[:first], *extents, *t.shape[end:]])


def through_pytorch(t: Tensor, route: str) -> Tensor:
    if route == "pickle":
        loaded: Tensor = pickle.loads(pickle.dumps(t))
    elif route == "save":
        file = io.BytesIO()
        torch.save(t, file)
        loaded = torch.load(io.BytesIO(file.getvalue()))
    else:
        import safetensors.torch

        # It takes only a contiguous tensor, and says so.
        loaded = safetensors.torch.load(safetensors.torch.save({"t": t.contiguous()}))["t"]
    return loaded


def through_numpy(t: Tensor, route: str, layout: str) -> Tensor:
    if t.dtype == torch.bfloat16:  # NumPy lacks it.
        return through_numpy(t.view(torch.int16), route, layout).view(t.dtype)
    host = np.from_dlpack(t) if route == "dlpack" else t.numpy()
    host = host if layout == "same" else numpy_cells.laid_out(host, layout)
    if route == "safetensors":
        import safetensors.numpy
        import safetensors.torch

        loaded: Tensor = safetensors.torch.load(safetensors.numpy.save({"t": host}))["t"]
        return loaded
    try:
        return from_dlpack(host) if route == "dlpack" else torch.from_numpy(host)
    except (ValueError, RuntimeError):
        if min(host.strides, default=0) < 0:
            raise Unsupported("a tensor has no negative stride") from None
        raise


class Adapter:
    dtype = torch.float32
    channels_last = False
    skips_stray_indices = False
    puts_strays_in_a_copy = True
    chosen: dict[str, Any] = {}

    def __init__(self, device: str = "cpu") -> None:
        self.device = torch.device(device)
        # A device that is missing fails here, and one that is slow to open does so unhurried.
        torch.zeros(1, device=self.device)
        self.skips_stray_indices = self.device.type != "cpu"
        if self.device.type == "cuda":
            self.device_memory, _total = torch.cuda.mem_get_info(self.device)

    @staticmethod
    def profile() -> dict[str, Any]:
        aliasing = {**dict.fromkeys(VIEWS, "always"), "flip": "never"}
        return {
            "aliasing": aliasing,
            "negative_steps": False,
            "index_dtypes": ["i64", "i32"],
            "dtypes": list(DTYPES),
            "options": dict(OPTIONS),
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype = DTYPES[dtype]
        self.chosen = options
        self.channels_last = options.get("memory_format") == "channels_last"
        torch.set_num_threads(options.get("threads", 1))

    def _option(self, name: str) -> Any:
        return self.chosen.get(name, OPTIONS[name][0])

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

    def _tensor(self, entries: list[Any], dims: Any, dtype: torch.dtype, layout: str) -> Tensor:
        """Every index and mask is made here."""
        if -1 in dims:
            raise Unsupported("an index gets its shape from reshape, which infers -1")
        return in_layout(
            torch.tensor(entries, dtype=dtype, device=self.device).reshape(dims), layout
        )

    def index(self, indices: list[int], dims: Any) -> Tensor:
        is_narrow = self._option("index_dtype") == "i32" and all(abs(k) < 2**31 for k in indices)
        dtype = torch.int32 if is_narrow else torch.int64
        return self._tensor(indices, dims, dtype, self._option("index_layout"))

    def _along(self, t: Tensor, axis: int, indices: list[int]) -> list[int]:
        """Only a subscript takes negative entries, so they are counted from the end here."""
        extent = t.size(axis) if t.ndim else 1
        if min(indices, default=0) < 0:
            indices = [index + extent if index < 0 else index for index in indices]
        if self.skips_stray_indices and not all(0 <= index < extent for index in indices):
            raise Unsupported(STRAY_INDEX)
        return indices

    def _inside(self, t: Tensor, items: Items) -> Items:
        """What to index with, unless an index that is out of range would reach a GPU."""
        if self.skips_stray_indices and has_stray_index(t, items):
            raise Unsupported(STRAY_INDEX)
        return tuple(self._item(item) if isinstance(item, dict) else item for item in items)

    def _item(self, item: dict[str, Any]) -> Tensor:
        entries, dtype = entries_of(item)
        return self._tensor(entries, item["dims"], dtype, item["layout"])

    def _source(self, source: Tensor) -> Any:
        """What to assign: a scalar may be a Python number, unless that would quiet a NaN."""
        if source.ndim or self._option("scalar") == "tensor":
            return source
        number = source.item()
        return number if number == number else source

    def index_for(self, t: Tensor, axis: int, indices: list[int], dims: Any) -> Tensor:
        index = self.index(self._along(t, axis, indices), dims)
        if (index.numel() == 0 or index.ndim == 0) and index.ndim != t.ndim:
            raise Unsupported("an index that is empty or a scalar may have any rank")
        if index.numel() == 0 and any(
            dims[k] != t.shape[k] for k in range(t.ndim) if axis not in (k, k - t.ndim)
        ):
            raise Unsupported("an empty index may have any shape")
        return index

    def _out(self, out: Out) -> Out:
        return out

    def index_select(self, t: Tensor, axis: int, indices: list[int], out: Out = None) -> Tensor:
        index = self.index(self._along(t, axis, indices), [len(indices)])
        return torch.index_select(t, axis, index, out=self._out(out))

    def gather(
        self, t: Tensor, axis: int, dims: list[int], indices: list[int], out: Out = None
    ) -> Tensor:
        return torch.gather(t, axis, self.index_for(t, axis, indices, dims), out=self._out(out))

    def scatter(
        self, t: Tensor, axis: int, indices: list[int], source: Tensor, out: Out = None
    ) -> Tensor:
        index = self.index_for(t, axis, indices, source.shape)
        return torch.scatter(t, axis, index, source, out=self._out(out))

    def subscript(self, t: Tensor, items: Items) -> Tensor:
        return t[self._inside(t, items)]

    def replace(self, t: Tensor, items: Items, source: Tensor) -> Tensor:
        result = t.clone()
        result[self._inside(t, items)] = source
        return result

    def pick(self, t: Tensor, items: Items) -> Tensor:
        return t[self._inside(t, items)]

    def put(self, t: Tensor, items: Items, source: Tensor) -> None:
        key = self._inside(t, items)
        # By design, the kernel checks each index as it writes, and undoes nothing. So only the
        # refusal is judged, and not the cells that it leaves.
        if self.puts_strays_in_a_copy and has_stray_index(t, items):
            t = t.clone()
        t[key] = self._source(source)

    def put_copy(self, t: Tensor, items: Items, source: Tensor) -> Tensor:
        items = without_an_ellipsis(t, items)
        axis = len(items) - 1
        is_lone = 0 <= axis < t.ndim and all(map(is_whole, items[:axis]))
        if is_lone and isinstance(part := items[axis], slice):
            source = spread(source, t, axis, axis + 1, len(range(t.shape[axis])[part]))
            return t.slice_scatter(source, axis, part.start, part.stop, part.step or 1)
        if is_lone and isinstance(items[axis], int):
            return t.select_scatter(spread(source, t, axis, axis + 1), axis, items[axis])
        if any(isinstance(item, int) for item in items) and has_stray_index(t, items):
            raise Unsupported("an integer becomes an index, which is checked only if it is used")
        items = tuple(as_index(item) if isinstance(item, int) else item for item in items)
        if any(isinstance(item, slice) and not is_whole(item) for item in items) or not items:
            raise Unsupported("no function copies with a slice beside other items, or with no item")
        key = self._inside(t, items)
        if is_lone and self._option("put_copy_by") == "special":
            special = self._by_mask if "mask" in items[axis] else self._by_index
            if (result := special(t, axis, items[axis], key[axis], source)) is not None:
                return result
        # The method `index_put` is this operator, but takes no None for a whole axis.
        indices = [one if isinstance(one, Tensor) else None for one in key]
        put: Tensor = torch.ops.aten.index_put(t, indices, source)
        return put

    def _by_mask(self, t: Tensor, axis: int, item: Any, mask: Tensor, source: Tensor) -> Out:
        end = axis + mask.ndim
        if mask.shape != t.shape[axis:end]:  # These would broadcast it.
            return None
        mask = mask[(..., *[None] * (t.ndim - end))]
        if source.ndim == 0:
            return t.masked_fill(mask, self._source(source))
        return t.masked_scatter(mask, spread(source, t, axis, end, sum(item["mask"])))

    def _by_index(self, t: Tensor, axis: int, item: Any, index: Tensor, source: Tensor) -> Out:
        if index.ndim != 1 or index.dtype != torch.int64:
            return None
        if source.ndim == 0:
            return t.index_fill(axis, index, self._source(source))
        if min(item["indices"], default=0) < 0:
            return None
        return t.index_copy(axis, index, spread(source, t, axis, axis + 1, *index.shape))

    def triangle(self, t: Tensor, upper: bool, diagonal: int, out: Out = None) -> Tensor:
        return (torch.triu if upper else torch.tril)(t, diagonal, out=self._out(out))

    def exchange(self, t: Tensor) -> Tensor:
        route, layout = self._option("exchange"), self._option("host_layout")
        if route == "safetensors" and t.dtype == torch.complex128:
            raise Unsupported("the format of safetensors has no complex128")
        if route in ("pickle", "save") or (route, layout) == ("safetensors", "same"):
            return through_pytorch(t, route).to(self.device)
        return through_numpy(t.cpu(), route, layout).to(self.device)

    def split(self, t: Tensor, axis: int, sizes: list[int]) -> list[Tensor]:
        if not sizes and t.numel() == 0:
            raise Unsupported("an empty axis splits into no pieces")
        return list(t.split_with_sizes(sizes, axis))

    def concat(self, tensors: list[Tensor], axis: int, out: Out = None) -> Tensor:
        return torch.cat(tensors, axis, out=self._out(out))

    def stack(self, tensors: list[Tensor], axis: int, out: Out = None) -> Tensor:
        return torch.stack(tensors, axis, out=self._out(out))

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

    def where(self, t: Tensor, mask: list[bool], other: Tensor, out: Out = None) -> Tensor:
        chosen = self._tensor(mask, t.shape, torch.bool, self._option("index_layout"))
        return torch.where(chosen, t, other, out=self._out(out))

    def pointwise(self, t: Tensor, out: Out = None) -> Tensor:
        return torch.mul(t, True, out=self._out(out))
