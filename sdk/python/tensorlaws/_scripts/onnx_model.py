"""A script that builds an ONNX model, and hands it to the library as the adapter does."""

from __future__ import annotations

import sys
from typing import Any

import onnx
from onnx import helper, numpy_helper

from .. import _wire as wire
from .._adapter import has
from .._compiled import Source
from .._onnx import Onnx
from ..numpy_cells import array_of, dtype_of
from .own_source import source_of
from .script import Script, number_text, reaching


def array_text(array: Any) -> str:
    numbers = ", ".join(map(number_text, array.ravel().tolist()))
    shape = "" if array.ndim == 1 else f".reshape({array.shape})"
    return f'np.array([{numbers}], "{array.dtype}"){shape}'


def node_text(node: onnx.NodeProto) -> str:
    words = [repr(node.op_type), repr(list(node.input)), repr(list(node.output))]
    for attribute in node.attribute:
        value = helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto):
            text = f"numpy_helper.from_array({array_text(numpy_helper.to_array(value))})"
        else:
            text = repr(value.decode() if isinstance(value, bytes) else value)
        words.append(f"{attribute.name}={text}")
    return f"helper.make_node({', '.join(words)})"


def value_text(value: onnx.ValueInfoProto) -> str:
    tensor = value.type.tensor_type
    element = onnx.TensorProto.DataType.Name(tensor.elem_type)
    shape = [extent.dim_param or extent.dim_value for extent in tensor.shape.dim]
    return f"helper.make_tensor_value_info({value.name!r}, TensorProto.{element}, {shape})"


def constant_text(constant: onnx.TensorProto) -> str:
    array = array_text(numpy_helper.to_array(constant))
    return f"numpy_helper.from_array({array}, {constant.name!r})"


def model_lines(model: onnx.ModelProto) -> list[str]:
    graph = model.graph
    lines = ["graph = helper.make_graph(", "    name='graph',"]
    for name, texts in {
        "nodes": map(node_text, graph.node),
        "inputs": map(value_text, graph.input),
        "outputs": map(value_text, graph.output),
        "initializer": map(constant_text, graph.initializer),
    }.items():
        lines += [f"    {name}=[", *(f"        {text}," for text in texts), "    ],"]
    opsets = f"[helper.make_opsetid('', {model.opset_import[0].version})]"
    made = f"helper.make_model(graph, opset_imports={opsets}, ir_version={model.ir_version})"
    return [*lines, ")", f"model = {made}"]


class OnnxScript(Script):
    def lines(self) -> list[str]:
        adapter, source = self.adapter, Source(self.program.steps)
        if type(adapter).compile is not Onnx.compile or self.program.calls > 1:
            raise LookupError("the model alone does not show it")
        made = [getattr(adapter, step.name)(*step.arguments) for step in source.inputs.values()]
        model, arrays = adapter._traced(source.function(adapter), made)
        inputs = ", ".join(f"{name!r}: {array_text(array)}" for name, array in arrays.items())
        optimise = [
            "model = subject.optimise(model)",
            "inputs = {v.name: inputs[v.name] for v in model.graph.input if v.name in inputs}",
        ]
        run = [
            *model_lines(model),
            f"inputs = {{{inputs}}}",
            f"subject = Subject({f'device={self.device!r}' if self.device else ''})",
            *(optimise if has(adapter, "optimise") else []),
            "outputs = subject.run(model, inputs)",
        ]
        if self.step.role == wire.LOOK:
            name = source.names[self.step.source]
            is_output = name in source.outputs
            place = source.outputs.index(name) if is_output else list(source.inputs).index(name)
            run += self.check(f"outputs[{place}]" if is_output else f"inputs['x{place}']")
        imports = ["import numpy as np", "from onnx import TensorProto, helper, numpy_helper"]
        return [
            *imports,
            *self.subject_lines(),
            "\n",
            *(self.refused(run) if self.step.invalid else run),
        ]

    def subject_lines(self) -> list[str]:
        adapter = self.adapter
        classes = list(type(adapter).__mro__[: type(adapter).__mro__.index(Onnx)])
        own = sys.modules[classes[0].__module__]
        source = source_of(classes, {"run", "optimise", "__init__"})
        fields = [name for name in ("dtype", "options", "opset") if f"self.{name}" in source]
        base = [f"    {name} = {getattr(adapter, name)!r}" for name in fields]
        neighbours = [] if own.__name__.startswith("tensorlaws.") else reaching(own)
        if not base:
            return [*neighbours, source.replace("class Subject(Subject)", "class Subject", 1)]
        return [*neighbours, "\n\nclass Subject:", *base, "\n", source]

    def check(self, name: str) -> list[str]:
        lines = [
            f"got = np.asarray({name})",
            f"assert got.shape == {tuple(self.step.dims)}, got.shape",
        ]
        if self.failure["kind"] == "type":
            lines.append(f'assert got.dtype == "{dtype_of(self.program.dtype)}", got.dtype')
        if self.right is None:
            return lines
        right = array_text(array_of(self.program.dtype, self.step.dims, self.right))
        return [*lines, f"expected = {right}", "assert got.tobytes() == expected.tobytes(), got"]
