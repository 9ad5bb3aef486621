# Library: OpenVINO 2026.5.1
# Request: `Pad` of [1] with the value -0.0
# Gives: [1, 0]
# Right: [1, -0]
# Kind: bits, everyday
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[1] x) => (float[2] y)
    <int64[2] pads = {0, 1}, float value = {-0.0}>
    {
        y = Pad(x, pads, value)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.float32([1])])[0]
assert np.signbit(y[1]), repr(y)
