"""A whole program as one ONNX model."""

from __future__ import annotations

import builtins
import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnx.printer
from onnx import helper, numpy_helper

from ._attachments import attach
from ._marks import Unsupported, stand_in
from ._requests import Items, is_mask, spelt_out
from ._session import given
from .numpy_cells import array_of, dtype_of, scalar_of

INT64 = np.iinfo(np.int64)
OLDEST_OPSET = 13


class Value(NamedTuple):
    """A tensor inside the model. Outside it, a tensor is a NumPy array."""

    name: str
    shape: list[int]


def changed(dims: Sequence[int], axis: int, *extents: int) -> list[int]:
    """`dims`, with `extents` in the place of one axis."""
    return [*dims[: axis % len(dims)], *extents, *dims[axis % len(dims) + 1 :]]


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, array: Any) -> Value:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return Value(self.constants[-1].name, list(array.shape))

    def nodes_of(
        self, op: str, inputs: Sequence[Any], shapes: Sequence[Sequence[int]], **attributes: Any
    ) -> list[Value]:
        """An input that is no `Value` is made a constant of int64."""
        values = [
            one if isinstance(one, Value) else self.constant(np.array(one, np.int64))
            for one in inputs
        ]
        outputs = [Value(f"t{len(self.nodes)}_{k}", list(dims)) for k, dims in enumerate(shapes)]
        self.nodes.append(
            helper.make_node(op, [v.name for v in values], [v.name for v in outputs], **attributes)
        )
        return outputs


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
        """The outputs of `model` as NumPy arrays, for the arrays that `inputs` has by name."""
        raise ImportError(f"{type(self).__name__} needs a method run(model, inputs)")

    def profile(self) -> dict[str, Any]:
        if self.opset < OLDEST_OPSET:
            raise SystemExit(f"the opset must be {OLDEST_OPSET} or later, and not {self.opset}")
        return {
            "dtypes": ["f32", "bool", "i8", "u8", "i16", "i32", "i64", "f16", "f64"],
            "options": {"extents": ["static", "symbolic"]},
            "aliasing": "never",
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "nans": False,  # No runtime keeps their payloads.
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        self.dtype, self.options = dtype, options

    def compile(self, function: Callable[..., list[Value]]) -> Callable[..., Sequence[Any]]:
        models: list[onnx.ModelProto] = []

        def call(*arrays: Any) -> Sequence[Any]:
            inputs = {f"x{k}": array for k, array in enumerate(arrays)}
            if not models:
                models.append(
                    self._model(
                        function, [Value(name, list(a.shape)) for name, a in inputs.items()]
                    )
                )
            attach("onnx", lambda path: path.write_bytes(models[0].SerializeToString()))
            attach("onnx.txt", lambda path: path.write_text(onnx.printer.to_text(models[0])))
            attach("inputs.npz", lambda path: np.savez(path, **inputs))
            optimise = None if self._is_unoptimised else getattr(self, "optimise", None)
            if optimise and len(models) == 1:
                models.append(given(optimise(copy.deepcopy(models[0])), "optimise"))
            # An optimiser may drop an input that nothing reads.
            return self.run(
                models[-1],
                {v.name: inputs[v.name] for v in models[-1].graph.input if v.name in inputs},
            )

        return call

    def _model(self, function: Callable[..., list[Value]], inputs: list[Value]) -> onnx.ModelProto:
        graph = self._graph = Graph()
        try:
            # An output is the result of a node of its own.
            outputs: list[Value] = []
            for value in function(*inputs):
                outputs.append(
                    value if value.name[0] == "t" and value not in outputs else self.clone(value)
                )
        finally:
            self._graph = None
        element = helper.np_dtype_to_tensor_dtype(dtype_of(self.dtype))
        # What is made of constants alone has a known shape in any case.
        symbolic = {value.name for value in inputs if self.options.get("extents") == "symbolic"}
        for node in graph.nodes:
            if not symbolic.isdisjoint(node.input):
                symbolic.update(node.output)

        def declared(value: Value) -> onnx.ValueInfoProto:
            names = [f"{value.name}_axis{k}" for k in range(len(value.shape))]
            return helper.make_tensor_value_info(
                value.name, element, names if value.name in symbolic else value.shape
            )

        proto = helper.make_graph(
            graph.nodes,
            "tensorlaws",
            list(map(declared, inputs)),
            list(map(declared, outputs)),
            graph.constants,
        )
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(
            proto, opset_imports=opsets, ir_version=helper.find_min_ir_version_for(opsets)
        )

    def _node(
        self, op: str, inputs: Sequence[Any], dims: Sequence[int], **attributes: Any
    ) -> Value:
        assert self._graph
        return self._graph.nodes_of(op, inputs, [dims], **attributes)[0]

    def __require(self, opset: int, what: str) -> None:
        if self.opset < opset:
            raise Unsupported(f"{what} came with opset {opset}")

    def _tensor(self, array: Any) -> Any:
        return self._graph.constant(array) if self._graph else array

    def _sliced(self, t: Value, slices: dict[int, builtins.slice]) -> Value:
        dims, starts, ends = list(t.shape), [], []
        for axis, item in slices.items():
            backward = item.step < 0
            if backward and item.start is not None and item.start < -dims[axis]:
                raise Unsupported("Slice clamps a backward start to 0")
            dims[axis] = len(range(dims[axis])[item])
            starts.append((-1 if backward else 0) if item.start is None else item.start)
            ends.append((INT64.min if backward else INT64.max) if item.stop is None else item.stop)
        return self._node(
            "Slice", [t, starts, ends, list(slices), [item.step for item in slices.values()]], dims
        )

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
        return self._node("Reshape", [t, dims], shape, **({"allowzero": 1} if 0 in dims else {}))

    def permute(self, t: Value, axes: list[int]) -> Value:
        order = {"perm": [axis % len(axes) for axis in axes]} if axes else {}
        return self._node("Transpose", [t], [t.shape[axis] for axis in axes], **order)

    def transpose(self, t: Value, a: int, b: int) -> Value:
        axes = list(range(len(t.shape)))
        if axes:
            axes[a], axes[b] = axes[b], axes[a]
        return self.permute(t, axes)

    def broadcast_to(self, t: Value, dims: list[int]) -> Value:
        return self._node("Expand", [t, dims], dims)

    def slice(self, t: Value, axis: int, start: int | None, stop: int | None, step: int) -> Value:
        return self._sliced(t, {axis: builtins.slice(start, stop, step)})

    def narrow(self, t: Value, axis: int, start: int, length: int) -> Value:
        first = start + t.shape[axis] if start < 0 else start
        return self.slice(t, axis, first, first + length, 1)

    def select(self, t: Value, axis: int, index: int) -> Value:
        return self._node("Gather", [t, index], changed(t.shape, axis), axis=axis)

    def squeeze(self, t: Value, axis: int) -> Value:
        return self._node("Squeeze", [t, [axis]], changed(t.shape, axis))

    def unsqueeze(self, t: Value, axis: int) -> Value:
        at = axis % (len(t.shape) + 1)
        return self._node("Unsqueeze", [t, [axis]], [*t.shape[:at], 1, *t.shape[at:]])

    def flip(self, t: Value, axis: int) -> Value:
        return self.slice(t, axis, None, None, -1)

    def index_select(self, t: Value, axis: int, indices: list[int]) -> Value:
        return self._node("Gather", [t, indices], changed(t.shape, axis, len(indices)), axis=axis)

    def gather(self, t: Value, axis: int, dims: list[int], indices: list[int]) -> Value:
        return self._node("GatherElements", [t, np.reshape(indices, dims)], dims, axis=axis)

    def scatter(self, t: Value, axis: int, indices: list[int], source: Value) -> Value:
        return self._node(
            "ScatterElements", [t, np.reshape(indices, source.shape), source], t.shape, axis=axis
        )

    def subscript(self, t: Value, items: Items) -> Value:
        every = spelt_out(items, len(t.shape))
        along = list(enumerate(item for item in every if item is not None))
        slices = {
            axis: item for axis, item in along if isinstance(item, builtins.slice) and item.step
        }
        t = self._sliced(t, slices) if slices else t
        for axis, item in reversed(along):
            if isinstance(item, int):
                t = self.select(t, axis, item)
            elif isinstance(item, list) and not is_mask(item):
                t = self.index_select(t, axis, item)
            elif isinstance(item, list):
                t = self._node(
                    "Compress",
                    [t, self._tensor(np.array(item))],
                    changed(t.shape, axis, sum(item)),
                    axis=axis,
                )
        for axis, item in enumerate(item for item in every if not isinstance(item, int)):
            t = self.unsqueeze(t, axis) if item is None else t
        return t

    def replace(self, t: Value, items: Items, source: Value) -> Value:
        if not t.shape:
            return self.reshape(source, [])
        places = [axis[items] for axis in np.indices(t.shape)]
        return self._node("ScatterND", [t, np.stack(places, -1), source], t.shape)

    def split(self, t: Value, axis: int, sizes: list[int]) -> list[Value]:
        assert self._graph
        return self._graph.nodes_of(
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
        constant = [self._tensor(scalar_of(self.dtype, value))] if mode == "constant" else []
        dims = [sum(parts) for parts in zip(before, t.shape, after, strict=True)]
        return self._node("Pad", [t, before + after, *constant], dims, mode=mode)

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
        return self._node(
            "Where", [self._tensor(np.array(mask, bool).reshape(t.shape)), t, other], t.shape
        )

    def pointwise(self, t: Value) -> Value:
        """Optimisers drop a product with one, and leave no kernel."""
        op = "Not" if self.dtype == "bool" else "Neg" if self.dtype[0] in "fb" else "BitwiseNot"
        if op == "BitwiseNot":
            self.__require(18, op)
        return self._node(op, [self._node(op, [t], t.shape)], t.shape)
