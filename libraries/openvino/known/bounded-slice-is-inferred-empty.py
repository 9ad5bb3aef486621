# Library: OpenVINO 2026.5.1
# Request: `x[::-2][-4:4]` of 10 cells, as two `Slice` nodes on an input of a symbolic extent
# Gives: no cells; on larger inputs it also corrupts memory, and a later inference crashes
# Right: [7, 5, 3]
# Kind: silent, everyday
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[n] x) => (float[m] y)
    <int64[1] last = {-1}, int64[1] end = {-9223372036854775808}, int64[1] axes = {0},
     int64[1] step = {-2}, int64[1] start = {-4}, int64[1] stop = {4}>
    {
        t = Slice(x, last, end, axes, step)
        y = Slice(t, start, stop, axes)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.arange(10, dtype=np.float32)])[0]
assert y.tolist() == [7, 5, 3], repr(y)
