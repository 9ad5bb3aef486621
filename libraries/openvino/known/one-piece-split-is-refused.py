# Library: OpenVINO 2026.5.1
# Request: `Split` into one piece, `Concat` of that with itself, and `Gather` of one cell
# Gives: RuntimeError: Default output not supported
# Right: that cell
# Kind: refusal, everyday
# Upstream: reported, https://github.com/openvinotoolkit/openvino/issues/33216

import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[1] x) => (float[1] y)
    <int64[1] sizes = {1}, int64 index = {0}, int64[1] axes = {0}>
    {
        piece = Split<axis = 0>(x, sizes)
        both = Concat<axis = 0>(piece, piece)
        cell = Gather<axis = 0>(both, index)
        y = Unsqueeze(cell, axes)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
assert compiled([np.ones(1, np.float32)])[0].tolist() == [1]
