# Library: OpenVINO 2026.5.1
# Request: `x[::-1]` of 2^24 + 1 cells, as a `Slice`
# Gives: a last cell that was never written
# Right: the first cell of `x`
# Kind: silent, large
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[16777217] x) => (float[16777217] y)
    <int64[1] start = {-1}, int64[1] stop = {-16777218},
     int64[1] axes = {0}, int64[1] step = {-1}>
    {
        y = Slice(x, start, stop, axes, step)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.full(16777217, 7, np.float32)])[0]
assert (y == 7).all(), y[-3:]
