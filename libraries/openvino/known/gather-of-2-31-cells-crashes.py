# Library: OpenVINO 2026.5.1
# Request: `Gather` along the last axis of an `int8` `[8200, 513, 512]`
# Gives: SIGSEGV, from 2^31 cells on
# Right: the cells
# Kind: crash, large
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (int8[8200, 513, 512] x) => (int8[8200, 513] y)
    <int64 index = {511}>
    {
        y = Gather<axis = 2>(x, index)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.full((8200, 513, 512), 7, np.int8)])[0]
assert (y == 7).all(), y[-1]
