# Library: OpenVINO 2026.5.1
# Request: `Identity` of an initializer of the shape [0]
# Gives: the shape []
# Right: the shape [0]
# Kind: silent, edge
# Upstream: none found
import sys

import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g () => (float[0] y)
    <float[0] c = {}>
    {
        y = Identity(c)
    }
""")
model.graph.initializer[0].raw_data = b""  # As `numpy_helper.from_array` leaves it.
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([])[0]
assert y.shape == (0,), repr(y)
