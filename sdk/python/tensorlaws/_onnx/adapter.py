"""The base of an adapter for ONNX: each operation adds its nodes to one model."""

from __future__ import annotations

import builtins
import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnx.printer
from onnx import numpy_helper

from .._attachments import attach
from .._marks import Unsupported, stand_in
from .._requests import Items, is_mask, spelt_out
from .._session import given
from ..numpy_cells import array_of, dtype_of, scalar_of
from . import spellings
from .graph import Graph, Value, changed
from .items import picked, with_source

OLDEST_OPSET = 13


class Traced(NamedTuple):
    model: onnx.ModelProto
    inputs: dict[str, Any]
    """The program's inputs, and any indices and masks that the model takes at run time."""


class Onnx:
    """An adapter for an ONNX runtime. A subclass writes `run`.

    One for a tool that rewrites models adds `optimise(model)`, which gives the new model. A failure
    then counts only if the model passes without it.
    """

    opset = 21
    dtype = "f32"
    options: dict[str, Any] = {}
    _graph: Graph | None = None
    _is_unoptimised = False

    def run(self, model: onnx.ModelProto, inputs: dict[str, Any]) -> Sequence[Any]:
        """The outputs of `model` as NumPy arrays, for the arrays that `inputs` has by name.

        A second call of a program gives the same `model` object, so a session can be kept for it.
        """
        raise ImportError(f"{type(self).__name__} needs a method run(model, inputs)")

    def profile(self) -> dict[str, Any]:
        if self.opset < OLDEST_OPSET:
            raise SystemExit(f"the opset must be {OLDEST_OPSET} or later, and not {self.opset}")
        return {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "f64"],
            "options": copy.deepcopy(spellings.OPTIONS),
            "index_dtypes": ["i64", "i32"],
            "aliasing": "never",
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "nans": False,  # No runtime keeps their payloads.
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def compile(self, function: Callable[..., list[Value]]) -> Callable[..., Sequence[Any]]:
        first: Traced | None = None
        runnable: onnx.ModelProto | None = None

        def call(*arrays: Any) -> Sequence[Any]:
            nonlocal first, runnable
            now = first = first or self._traced(function, arrays)
            given_inputs = {f"x{k}": array for k, array in enumerate(arrays)}
            if any(a.shape != first.inputs[name].shape for name, a in given_inputs.items()):
                now = self._traced(function, arrays)
                if now.model != first.model:
                    raise ValueError("the model has the extents of its first inputs built in")
            inputs = now.inputs | given_inputs
            attach("onnx", lambda path: path.write_bytes(now.model.SerializeToString()))
            attach("onnx.txt", lambda path: path.write_text(onnx.printer.to_text(now.model)))
            attach("inputs.npz", lambda path: np.savez(path, **inputs))
            if runnable is None:
                optimise = None if self._is_unoptimised else getattr(self, "optimise", None)
                model = copy.deepcopy(now.model)
                runnable = given(optimise(model), "optimise") if optimise else model
            # An optimiser may drop an input that nothing reads.
            return self.run(
                runnable, {v.name: inputs[v.name] for v in runnable.graph.input if v.name in inputs}
            )

        return call

    def _traced(self, function: Callable[..., list[Value]], arrays: Sequence[Any]) -> Traced:
        graph = self._graph = Graph(self.opset, self.options)
        try:
            # An output is the result of a node of its own.
            outputs: list[Value] = []
            for value in function(*(graph.input("x", array) for array in arrays)):
                outputs.append(
                    value if value.name[0] == "t" and value not in outputs else self.clone(value)
                )
        finally:
            self._graph = None
        return Traced(graph.model(outputs, dtype_of(self.dtype)), graph.inputs)

    def __graph(self) -> Graph:
        assert self._graph, "an operation is called only inside a compiled function"
        return self._graph

    def _node(
        self, op: str, inputs: Sequence[Any], dims: Sequence[int], **attributes: Any
    ) -> Value:
        return self.__graph().node(op, inputs, dims, **attributes)

    def __require(self, opset: int, what: str) -> None:
        if self.opset < opset:
            raise Unsupported(f"{what} came with opset {opset}")

    def _tensor(self, array: Any) -> Any:
        return self._graph.constant(array) if self._graph else array

    def __mask(self, mask: list[bool], dims: Sequence[int]) -> Value:
        return spellings.given_as(self.__graph(), np.array(mask, bool).reshape(dims))

    def from_values(self, dims: list[int], values: Any) -> Any:
        return self._tensor(array_of(self.dtype, dims, values))

    def filled(self, dims: list[int], fill: int) -> Any:
        value = scalar_of(self.dtype, fill)
        if not self._graph:
            return np.full(dims, value)
        return self._node(
            "ConstantOfShape", [dims], dims, value=numpy_helper.from_array(value.reshape(1))
        )

    def dims(self, t: Any) -> list[int]:
        return list(t.shape)

    def dtype_of(self, t: Any) -> str:
        return str(np.asarray(t).dtype)

    def values(self, t: Any) -> bytes:
        return np.asarray(t).tobytes()

    def clone(self, t: Value) -> Value:
        return self._node("Identity", [t], t.shape)

    def reshape(self, t: Value, dims: list[int]) -> Value:
        shape = [
            math.prod(t.shape) // -math.prod(dims) if extent < 0 else extent for extent in dims
        ]
        if 0 in dims:
            self.__require(14, "a Reshape to an extent of 0")
        target = spellings.shape_from(self.__graph(), t, dims)
        return self._node("Reshape", [t, target], shape, **({"allowzero": 1} if 0 in dims else {}))

    def permute(self, t: Value, axes: list[int]) -> Value:
        order = {"perm": [axis % len(axes) for axis in axes]} if axes else {}
        return self._node("Transpose", [t], [t.shape[axis] for axis in axes], **order)

    def transpose(self, t: Value, a: int, b: int) -> Value:
        axes = list(range(len(t.shape)))
        if axes:
            axes[a], axes[b] = axes[b], axes[a]
        return self.permute(t, axes)

    def broadcast_to(self, t: Value, dims: list[int]) -> Value:
        return self._node("Expand", [t, spellings.shape_from(self.__graph(), t, dims)], dims)

    def slice(self, t: Value, axis: int, start: int | None, stop: int | None, step: int) -> Value:
        return spellings.sliced(self.__graph(), t, {axis: builtins.slice(start, stop, step)})

    def narrow(self, t: Value, axis: int, start: int, length: int) -> Value:
        first = start + t.shape[axis] if start < 0 else start
        return self.slice(t, axis, first, first + length, 1)

    def select(self, t: Value, axis: int, index: int) -> Value:
        return spellings.taken(self.__graph(), t, axis, index)

    def squeeze(self, t: Value, axis: int) -> Value:
        return self._node("Squeeze", [t, [axis]], changed(t.shape, axis))

    def unsqueeze(self, t: Value, axis: int) -> Value:
        at = axis % (len(t.shape) + 1)
        return self._node("Unsqueeze", [t, [axis]], [*t.shape[:at], 1, *t.shape[at:]])

    def flip(self, t: Value, axis: int) -> Value:
        return self.slice(t, axis, None, None, -1)

    def index_select(self, t: Value, axis: int, indices: list[int]) -> Value:
        return spellings.taken(self.__graph(), t, axis, indices)

    def gather(self, t: Value, axis: int, dims: list[int], indices: list[int]) -> Value:
        return spellings.gathered(self.__graph(), t, axis, np.array(indices, int).reshape(dims))

    def scatter(self, t: Value, axis: int, indices: list[int], source: Value) -> Value:
        entries = np.array(indices, int).reshape(source.shape)
        return spellings.scattered(self.__graph(), t, axis, entries, source)

    def subscript(self, t: Value, items: Items) -> Value:
        every = spelt_out(items, len(t.shape))
        along = list(enumerate(item for item in every if item is not None))
        slices = {
            axis: item for axis, item in along if isinstance(item, builtins.slice) and item.step
        }
        t = spellings.sliced(self.__graph(), t, slices) if slices else t
        for axis, item in reversed(along):
            if isinstance(item, int):
                t = self.select(t, axis, item)
            elif isinstance(item, list) and not is_mask(item):
                t = self.index_select(t, axis, item)
            elif isinstance(item, list):
                t = self._node(
                    "Compress",
                    [t, self.__mask(item, [len(item)])],
                    changed(t.shape, axis, sum(item)),
                    axis=axis,
                )
        for axis, item in enumerate(item for item in every if not isinstance(item, int)):
            t = self.unsqueeze(t, axis) if item is None else t
        return t

    def replace(self, t: Value, items: Items, source: Value) -> Value:
        if not t.shape:
            return self.reshape(source, [])
        positions = np.broadcast_arrays(*np.indices(t.shape, sparse=True))
        where = spellings.places(self.__graph(), [axis[items] for axis in positions])
        return self._node("ScatterND", [t, where, source], t.shape)

    def pick(self, t: Value, items: Items) -> Value:
        return picked(self.__graph(), t, items)

    def put_copy(self, t: Value, items: Items, source: Value) -> Value:
        if not t.shape:
            return self._node("Reshape", [source, []], [])
        return with_source(self.__graph(), t, items, source)

    def triangle(self, t: Value, upper: bool, diagonal: int) -> Value:
        self.__require(14, "Trilu")
        return self._node("Trilu", [t, diagonal] if diagonal else [t], t.shape, upper=int(upper))

    def split(self, t: Value, axis: int, sizes: list[int]) -> list[Value]:
        return self.__graph().nodes_of(
            "Split", [t, sizes], [changed(t.shape, axis, size) for size in sizes], axis=axis
        )

    def concat(self, tensors: list[Value], axis: int) -> Value:
        dims = changed(tensors[0].shape, axis, sum(t.shape[axis] for t in tensors))
        return self._node("Concat", tensors, dims, axis=axis)

    @stand_in
    def stack(self, tensors: list[Value], axis: int) -> Value:
        return self.concat([self.unsqueeze(t, axis) for t in tensors], axis)

    def pad(self, t: Value, before: list[int], after: list[int], mode: str, value: int) -> Value:
        if not t.shape:
            return self.clone(t)
        widths = zip(map(max, before, after), t.shape, strict=True)
        if mode == "reflect" and any(width >= extent for width, extent in widths):
            raise Unsupported("Pad reflects by less than the extent")
        if mode == "wrap":
            self.__require(19, "a Pad that wraps")
        return spellings.padded(
            self.__graph(), t, before, after, mode, scalar_of(self.dtype, value)
        )

    def tile(self, t: Value, counts: list[int]) -> Value:
        return self._node(
            "Tile", [t, counts], [n * count for n, count in zip(t.shape, counts, strict=True)]
        )

    @stand_in
    def repeat(self, t: Value, axis: int, counts: list[int]) -> Value:
        if len(counts) != 1:
            return self.index_select(
                t, axis, np.repeat(np.arange(len(counts)), np.array(counts, int)).tolist()
            )
        at = axis % len(t.shape)
        spread = self.broadcast_to(
            self.unsqueeze(t, at + 1), changed(t.shape, at, t.shape[at], counts[0])
        )
        return self.reshape(spread, changed(t.shape, at, t.shape[at] * counts[0]))

    @stand_in
    def roll(self, t: Value, axis: int, shift: int) -> Value:
        cut = -shift % max(t.shape[axis], 1)
        return self.concat(
            [self.slice(t, axis, cut, None, 1), self.slice(t, axis, None, cut, 1)], axis
        )

    def where(self, t: Value, mask: list[bool], other: Value) -> Value:
        return self._node("Where", [self.__mask(mask, t.shape), t, other], t.shape)

    def pointwise(self, t: Value) -> Value:
        """Optimisers drop a product with one, and leave no kernel."""
        op = "Not" if self.dtype == "bool" else "Neg" if self.dtype[0] in "fb" else "BitwiseNot"
        if op == "BitwiseNot":
            self.__require(18, op)
        return self._node(op, [self._node(op, [t], t.shape)], t.shape)
