"""The nodes, constants and inputs of a model, while a program is traced."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Value(NamedTuple):
    """A tensor inside the model. Outside it, a tensor is a NumPy array."""

    name: str
    shape: list[int]


ABSENT = Value("", [])
"""An optional input that is left out."""


def changed(dims: Sequence[int], axis: int, *extents: int) -> list[int]:
    """`dims`, with `extents` in the place of one axis."""
    return [*dims[: axis % len(dims)], *extents, *dims[axis % len(dims) + 1 :]]


class Graph:
    def __init__(self, opset: int, options: dict[str, Any]) -> None:
        self.opset, self.options = opset, options
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.inputs: dict[str, Any] = {}
        self.static_axes: set[tuple[str, int]] = set()

    def constant(self, array: Any) -> Value:
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return Value(self.constants[-1].name, list(array.shape))

    def input(self, prefix: str, array: Any) -> Value:
        name = f"{prefix}{len(self.inputs)}"
        self.inputs[name] = array
        return Value(name, list(array.shape))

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

    def node(self, op: str, inputs: Sequence[Any], dims: Sequence[int], **attributes: Any) -> Value:
        return self.nodes_of(op, inputs, [dims], **attributes)[0]

    def declared_inputs(self) -> dict[str, list[int | str]]:
        """The shape of each input, with a name for each symbolic extent."""
        is_static = self.options.get("extents", "static") == "static"
        symbols = self.options.get("symbols", "own")
        shared: dict[int, str] = {}

        def declared(name: str, axis: int, extent: int) -> int | str:
            if is_static or (name, axis) in self.static_axes or (symbols == "batch" and axis > 0):
                return extent
            if symbols == "own":
                return f"{name}_axis{axis}"
            return shared.setdefault(extent, f"n{len(shared)}")

        return {
            name: [declared(name, axis, extent) for axis, extent in enumerate(array.shape)]
            for name, array in self.inputs.items()
        }

    def model(self, outputs: Sequence[Value], dtype: Any) -> onnx.ModelProto:
        # What is made of constants alone has a known shape in any case.
        symbolic = set(self.inputs if self.options.get("extents") == "symbolic" else ())
        for node in self.nodes:
            if not symbolic.isdisjoint(node.input):
                symbolic.update(node.output)

        def info(name: str, dtype: Any, shape: Sequence[int | str]) -> onnx.ValueInfoProto:
            element = helper.np_dtype_to_tensor_dtype(dtype)
            return helper.make_tensor_value_info(name, element, shape)

        def output(value: Value) -> onnx.ValueInfoProto:
            names = [f"{value.name}_axis{k}" for k in range(len(value.shape))]
            return info(value.name, dtype, names if value.name in symbolic else value.shape)

        inputs = self.declared_inputs().items()
        proto = helper.make_graph(
            self.nodes,
            "tensorlaws",
            [info(name, self.inputs[name].dtype, shape) for name, shape in inputs],
            list(map(output, outputs)),
            self.constants,
        )
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(
            proto, opset_imports=opsets, ir_version=helper.find_min_ir_version_for(opsets)
        )
