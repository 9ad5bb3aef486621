# Library: OpenVINO 2026.5.1
# Request: `Expand` of a scalar to the shape []
# Gives: the shape [1]
# Right: the shape []
# Kind: silent, edge
# Upstream: reported, https://github.com/openvinotoolkit/openvino/issues/37598
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float x) => (float y)
    <int64[0] shape = {}>
    {
        y = Expand(x, shape)
    }
""")
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.ones((), np.float32)])[0]
assert y.shape == (), repr(y)
