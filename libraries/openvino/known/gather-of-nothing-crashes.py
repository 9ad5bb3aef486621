# Library: OpenVINO 2026.5.1
# Request: `Gather` of [4] along axis 2 of the shape [1, 0, 5, 0]
# Gives: SIGFPE
# Right: the shape [1, 0, 1, 0]
# Kind: crash, edge
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[1, 0, 5, 0] x) => (float[1, 0, 1, 0] y)
    <int64[1] i = {4}>
    {
        y = Gather<axis = 2>(x, i)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.ones((1, 0, 5, 0), np.float32)])[0]
assert y.shape == (1, 0, 1, 0), repr(y)
