# Library: ONNX Runtime 1.24.2
# Request: `Concat(ConstantOfShape([1], 0.0), ConstantOfShape([1], -0.0))`
# Gives: two zeros of one sign, only when optimised
# Right: [0.0, -0.0]
# Kind: bits, everyday
# Upstream: mended by 1.32.0
import os

import numpy as np

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402
from onnx import TensorProto, helper, numpy_helper

values = {"a": np.array([0.0], np.float32), "b": np.array([-0.0], np.float32)}
nodes = [
    helper.make_node("ConstantOfShape", ["shape"], [name], value=numpy_helper.from_array(value))
    for name, value in values.items()
]
nodes.append(helper.make_node("Concat", ["a", "b"], ["y"], axis=0))
shape = numpy_helper.from_array(np.array([1], np.int64), "shape")
output = helper.make_tensor_value_info("y", TensorProto.FLOAT, [2])
graph = helper.make_graph(nodes, "g", [], [output], [shape])
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
[y] = ort.InferenceSession(model.SerializeToString()).run(None, {})
assert np.signbit(y).tolist() == [False, True], y
