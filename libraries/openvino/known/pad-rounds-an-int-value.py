# Library: OpenVINO 2026.5.1
# Request: `Pad` of an int32 [1] with the value 2147483647
# Gives: [1, -2147483648]; the value 16777217 becomes 16777216
# Right: [1, 2147483647]
# Kind: silent, edge
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (int32[1] x) => (int32[2] y)
    <int64[2] pads = {0, 1}, int32 value = {2147483647}>
    {
        y = Pad(x, pads, value)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.int32([1])])[0]
assert y.tolist() == [1, 2147483647], repr(y)
