# Library: OpenVINO 2026.5.1
# Request: `GatherElements(x[:2], [-1])` of [1, 2, 3]
# Gives: [3], a cell outside the slice; a slice on another axis gives a refusal, garbage or a crash
# Right: [2]
# Kind: silent, everyday
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[3] x) => (float[1] y)
    <int64[1] start = {0}, int64[1] stop = {2}, int64[1] axes = {0}, int64[1] i = {-1}>
    {
        t = Slice(x, start, stop, axes)
        y = GatherElements(t, i)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.float32([1, 2, 3])])[0]
assert y.tolist() == [2], repr(y)
