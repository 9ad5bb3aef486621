# Library: OpenVINO 2026.5.1
# Request: `x[::-2**31]` of [7], as a `Slice`
# Gives: a cell that is not in the input
# Right: [7]
# Kind: silent, extreme
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[1] x) => (float[1] y)
    <int64[1] start = {-1}, int64[1] stop = {-9223372036854775808},
     int64[1] axes = {0}, int64[1] step = {-2147483648}>
    {
        y = Slice(x, start, stop, axes, step)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.float32([7])])[0]
assert y.tolist() == [7], repr(y)
