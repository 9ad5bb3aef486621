"""TensorStore's views over arrays in memory, with the driver and its chunks as options."""

from __future__ import annotations

import itertools
import pickle
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorstore as ts

from tensorlaws import Unsupported, chunks, stand_in
from tensorlaws.numpy_cells import (
    LAYOUTS,
    NAMES,
    array_of,
    dtype_of,
    has_mask,
    index_of,
    laid_out,
    mask_of,
    scalar_of,
    with_arrays,
)

Store = Any
Items = tuple[Any, ...]
DRIVERS = ["array", "zarr3", "shards", "zarr", "n5", "stack", "virtual_chunked"]
INDEX_DTYPES = ["i64", "i32", "i16", "i8", "u8"]
CONTEXT = ts.Context({"data_copy_concurrency": {"limit": 1}, "file_io_sync": False})


@dataclass
class Tensor:
    store: Store
    # It reads the cells of other tensors, where the laws want a copy.
    virtual: bool = False


def at_zero(store: Store) -> Store:
    return store.translate_to[0]


def axes_taken(item: Any) -> int:
    if isinstance(item, dict) and "mask" in item:
        return len(item["dims"])
    return int(item is not None and item is not ...)


def term(item: Any, origin: int, extent: int) -> Any:
    """Positions count from the origin. None counts from the end, and no bound is clamped."""
    if isinstance(item, slice):
        start, stop, step = item.indices(extent)
        if not range(start, stop, step):
            return slice(origin, origin)
        return slice(
            None if item.start is None else origin + start,
            None if item.stop is None else origin + stop,
            step,
        )
    if isinstance(item, int):
        return origin + item % extent
    if has_mask((item,)):
        return with_arrays((item,))[0]
    if isinstance(item, list):
        return origin + np.array(item, int) % max(extent, 1)
    entries = [origin + entry % max(extent, 1) for entry in item["indices"]]
    form = {"index_dtype": item["dtype"], "index_layout": item["layout"]}
    return index_of(entries, item["dims"], form)


def indexed(store: Store, index: Any) -> Store:
    try:
        return store[index]
    except IndexError as error:
        if "Integer overflow" in str(error):
            raise Unsupported("the product of the steps must fit 64 bits") from error
        raise


def selected(store: Store, items: Items) -> Store:
    if has_mask(items):
        store = at_zero(store)  # A mask counts from 0, whatever the origin.
    axis, terms = 0, []
    for item in items:
        terms.append(
            term(item, store.origin[axis], store.shape[axis]) if axes_taken(item) else item
        )
        axis += store.rank - sum(map(axes_taken, items)) if item is ... else axes_taken(item)
    return indexed(store, tuple(terms))


def along(store: Store, axis: int, item: Any) -> Store:
    axis %= store.rank
    return indexed(store, ts.d[axis][term(item, store.origin[axis], store.shape[axis])])


def picked(store: Store, axis: int, index: dict[str, Any]) -> Store:
    grid = list(map(np.add, np.indices(index["dims"], sparse=True), store.origin))
    grid[axis] = term(index, store.origin[axis], store.shape[axis])
    return store.vindex[tuple(grid)]


class Adapter:
    def profile(self) -> dict[str, Any]:
        return {
            "dtypes": list(NAMES),
            "options": chunks.OPTIONS
            | {
                "driver": DRIVERS,
                "order": ["C", "F", "rotated"],
                "origin": [0, 3, -2],
                "transaction": [False, True],
                "downsample": [False, True],
                "index_dtype": INDEX_DTYPES,
                "index_layout": LAYOUTS,
                "operands": ["tensorstore", "numpy"],
                "route": ["numpy", "spec", "pickle", "folder"],
                "host_layout": LAYOUTS[:4],
            },
            "index_dtypes": INDEX_DTYPES,
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "min_argument": -(2**31) + 1,
            "max_argument": 2**31 - 1,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options
        self.paths = itertools.count()
        self.context = ts.Context({"memory_key_value_store": {}}, CONTEXT)
        self.transaction = ts.Transaction() if options["transaction"] else None
        self.virtuals: list[Tensor] = []

    def _open(self, driver: str, dims: list[int], **more: Any) -> Store:
        dtype, order, rank = dtype_of(self.dtype), self.options["order"], len(dims)
        sizes = chunks.chunks_for(dims, self.options, 16)
        axes = list(range(rank))
        # In zarr3, any order but C is a transpose codec.
        axes = {"C": axes, "F": axes[::-1], "rotated": axes[1:] + axes[:1]}[order]
        if driver in ("array", "virtual_chunked"):
            cells = np.zeros([dims[k] for k in axes], dtype).transpose(np.argsort(axes))
            if driver == "array":
                return ts.array(cells, copy=False, write=True, context=self.context)
            return ts.virtual_chunked(
                lambda domain, chunk, _: np.copyto(chunk, cells[domain.index_exp]),
                lambda domain, chunk, _: cells.__setitem__(domain.index_exp, chunk),
                dtype=dtype,
                shape=dims,
                chunk_layout=ts.ChunkLayout(chunk_shape=sizes, inner_order=axes),
                context=self.context,
                transaction=self.transaction,
            )
        if driver == "stack":
            if not dims:
                return self._open("zarr3", dims)
            axis = axes[-1]
            halves = dims[axis] // 2, (dims[axis] + 1) // 2
            shapes = [[*dims[:axis], half, *dims[axis + 1 :]] for half in halves]
            return ts.concat([self._open("zarr3", shape) for shape in shapes], axis)
        if driver == "n5" and self.dtype in ("bool", "f16", "bf16", "c64", "c128"):
            raise Unsupported("N5 has no such type")
        layout: dict[str, Any] = {"chunk_shape": sizes}
        if driver == "shards":
            shard = [size * (2 if k in (0, rank - 1) else 1) for k, size in enumerate(sizes)]
            layout = {"read_chunk_shape": sizes, "write_chunk_shape": shard}
        if driver in ("zarr3", "shards") or (driver == "zarr" and order == "F"):
            layout["inner_order"] = axes
        spec = {
            "driver": "zarr3" if driver == "shards" else driver,
            "kvstore": f"memory://{next(self.paths)}/",
        }
        opened = ts.open(
            spec,
            create=True,
            dtype=dtype,
            shape=dims,
            chunk_layout=ts.ChunkLayout(**layout),
            context=self.context,
            **more,
        )
        return opened.result().with_transaction(self.transaction)

    def _stored(self, source: Any) -> Store:
        store = self._open(self.options["driver"], list(source.shape))
        store = store.translate_to[self.options["origin"]]
        store.write(source).result()
        return store

    def _view(self, store: Store, virtual: bool = True) -> Tensor:
        """A virtual view stays one until the next write, so that later steps compose with it."""
        t = Tensor(store, virtual)
        if virtual:
            self.virtuals.append(t)
        return t

    def _before_a_write(self) -> None:
        for t in self.virtuals:
            # A fault in reading an empty view is not to be laid on the write.
            cells = t.store if t.store.size else np.empty(t.store.shape, dtype_of(self.dtype))
            t.store, t.virtual = self._stored(cells), False
        self.virtuals.clear()

    def _result(self, view: Callable[[], Store], out: Tensor | None) -> Tensor:
        """A view, or a copy of it to `out`. That write may store its inputs anew, so it waits."""
        if out is None:
            return self._view(view())
        self._before_a_write()
        out.store.write(view()).result()
        return out

    def _index(self, dims: Any, indices: list[int]) -> dict[str, Any]:
        dtype = self.options.get("index_dtype", "i64")
        layout = self.options.get("index_layout", "dense")
        return {"dims": list(dims), "indices": indices, "dtype": dtype, "layout": layout}

    def _host(self, t: Tensor) -> Any:
        return laid_out(t.store.read().result(), self.options.get("host_layout", "dense"))

    def _source(self, t: Tensor) -> Any:
        return self._host(t) if self.options.get("operands") == "numpy" else t.store

    def filled(self, dims: list[int], fill: int) -> Tensor:
        cell = scalar_of(self.dtype, fill)
        if self.options["driver"] in ("zarr3", "shards"):
            return Tensor(self._open(self.options["driver"], dims, fill_value=cell))
        return Tensor(self._stored(np.broadcast_to(cell, dims)))

    def from_values(self, dims: list[int], values: Any) -> Tensor:
        return Tensor(self._stored(array_of(self.dtype, dims, values)))

    def dims(self, t: Tensor) -> list[int]:
        return list(t.store.shape)

    def numel(self, t: Tensor) -> int:
        return int(t.store.size)

    def dtype_of(self, t: Tensor) -> object:
        return t.store.dtype.name

    def values(self, t: Tensor) -> bytes:
        order: Any = "F" if self.options["order"] == "F" else "C"
        return bytes(t.store.read(order=order).result().tobytes())

    def read(self, t: Tensor, at: list[int]) -> int:
        return int.from_bytes(selected(t.store, tuple(at)).read().result().tobytes(), "little")

    def write(self, t: Tensor, at: list[int], value: int) -> None:
        self._before_a_write()
        selected(t.store, tuple(at)).write(scalar_of(self.dtype, value)).result()

    def assign(self, target: Tensor, source: Tensor) -> None:
        self._before_a_write()
        target.store.write(self._source(source)).result()

    def clone(self, t: Tensor) -> Tensor:
        return Tensor(self._stored(t.store))

    def permute(self, t: Tensor, axes: list[int]) -> Tensor:
        return self._view(t.store.transpose(axes), t.virtual)

    def transpose(self, t: Tensor, a: int, b: int) -> Tensor:
        rank = t.store.rank
        if rank == 0 or a % rank == b % rank:
            raise Unsupported("a selection names each axis once")
        return self._view(t.store[ts.d[a, b].transpose[b, a]], t.virtual)

    def broadcast_to(self, t: Tensor, dims: list[int]) -> Tensor:
        # A new axis has implicit bounds, which a slice may pass.
        store = t.store[(None,) * (len(dims) - t.store.rank)]
        for axis, extent in enumerate(dims):
            if store.shape[axis] != extent:
                store = along(store, axis, 0)[ts.d[axis][None]]
                store = store[ts.d[axis][0:extent]]
        return self._view(store, t.virtual)

    def slice(self, t: Tensor, axis: int, start: int | None, stop: int | None, step: int) -> Tensor:
        if not self.options["downsample"]:
            return self._view(along(t.store, axis, slice(start, stop, step)), t.virtual)
        store = at_zero(along(t.store, axis, slice(start, stop, 1 if step > 0 else -1)))
        factors = [1] * store.rank
        factors[axis] = abs(step)
        return self._view(ts.downsample(store, factors, "stride"))

    def select(self, t: Tensor, axis: int, index: int) -> Tensor:
        return self._view(along(t.store, axis, index), t.virtual)

    def unsqueeze(self, t: Tensor, axis: int) -> Tensor:
        return self._view(t.store[ts.d[axis][None]], t.virtual)

    def flip(self, t: Tensor, axis: int) -> Tensor:
        return self._view(t.store[ts.d[axis].stride[-1]], t.virtual)

    def index_select(
        self, t: Tensor, axis: int, indices: list[int], out: Tensor | None = None
    ) -> Tensor:
        index = self._index([len(indices)], indices)
        return self._result(lambda: along(t.store, axis, index), out)

    def subscript(self, t: Tensor, items: Items) -> Tensor:
        virtual = t.virtual or any(isinstance(item, list) for item in items)
        return self._view(selected(t.store, items), virtual)

    def replace(self, t: Tensor, items: Items, source: Tensor) -> Tensor:
        result = self._stored(t.store)
        selected(result, items).write(source.store).result()
        return Tensor(result)

    def pick(self, t: Tensor, items: Items, out: Tensor | None = None) -> Tensor:
        return self._result(lambda: selected(t.store, items), out)

    def put(self, t: Tensor, items: Items, source: Tensor) -> None:
        self._before_a_write()
        selected(t.store, items).write(self._source(source)).result()

    def exchange(self, t: Tensor) -> Tensor:
        route, driver = self.options.get("route", "numpy"), self.options["driver"]
        if route == "numpy":
            return Tensor(ts.array(self._host(t), copy=False, write=True, context=self.context))
        if route == "folder":
            with tempfile.TemporaryDirectory() as folder:
                spec = {"driver": "zarr3", "kvstore": f"file://{folder}/"}
                like = {"dtype": t.store.dtype, "shape": t.store.shape, "context": self.context}
                ts.open(spec, create=True, **like).result().write(t.store).result()
                return Tensor(self._stored(ts.open(spec, context=self.context).result()))
        if driver == "virtual_chunked":
            raise Unsupported("the functions of a virtual array cannot be serialised")
        if driver == "array":
            # Its JSON would hold the cells as text.
            return self._view(pickle.loads(pickle.dumps(t.store)), t.virtual)
        spec = t.store.spec()
        spec = pickle.loads(pickle.dumps(spec)) if route == "pickle" else spec.to_json()
        opened = ts.open(spec, context=self.context, transaction=self.transaction)
        return self._view(opened.result(), t.virtual)

    def gather(
        self, t: Tensor, axis: int, dims: list[int], indices: list[int], out: Tensor | None = None
    ) -> Tensor:
        return self._result(lambda: picked(t.store, axis, self._index(dims, indices)), out)

    def scatter(self, t: Tensor, axis: int, indices: list[int], source: Tensor) -> Tensor:
        result = self._stored(t.store)
        picked(result, axis, self._index(source.store.shape, indices)).write(source.store).result()
        return Tensor(result)

    @stand_in
    def where(self, t: Tensor, mask: list[bool], other: Tensor) -> Tensor:
        result, kept = self._stored(other.store), mask_of(mask, t.store.shape, self.options)
        at_zero(result)[kept].write(at_zero(t.store)[kept]).result()
        return Tensor(result)

    def concat(self, tensors: list[Tensor], axis: int, out: Tensor | None = None) -> Tensor:
        return self._result(lambda: ts.concat([at_zero(t.store) for t in tensors], axis), out)

    def stack(self, tensors: list[Tensor], axis: int, out: Tensor | None = None) -> Tensor:
        return self._result(lambda: ts.stack([at_zero(t.store) for t in tensors], axis), out)

    @stand_in
    def pad(self, t: Tensor, before: list[int], after: list[int], mode: Any, value: int) -> Tensor:
        shape = t.store.shape
        if mode != "constant":
            sides = zip(shape, before, after, strict=True)
            lists = [
                np.pad(np.arange(n), widths, mode if n else "constant") for n, *widths in sides
            ]
            return self._view(at_zero(t.store).oindex[tuple(lists)])
        dims = list(map(sum, zip(shape, before, after, strict=True)))
        layers = [self.filled(dims, value).store, t.store]
        return self._view(ts.overlay([at_zero(layers[0]), layers[1].translate_to[before]]))
