# Library: OpenVINO 2026.5.1
# Request: `Transpose(NonZero(mask))` of a constant mask of the shape [1, 1, 1], cast to float
# Gives: stray numbers after the first two, so `x[mask]` has a wrong cell or crashes
# Right: [[0, 0, 0]]
# Kind: silent, edge
# Upstream: none found
import sys

import numpy as np
import onnx.parser

sys.modules["openvino.tools"] = None  # The model converter sends telemetry.
import openvino as ov  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[1] unused) => (float[1, 3] y) <bool[1, 1, 1] mask = {1}> {
    found = NonZero(mask)
    at = Transpose<perm = [1, 0]>(found)
    y = Cast<to = 1>(at)
}
""")
onnx.checker.check_model(model, full_check=True)
core = ov.Core()
config = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
compiled = core.compile_model(core.read_model(model.SerializeToString()), "CPU", config)
y = compiled([np.float32([7])])[0]
assert y.tolist() == [[0, 0, 0]], repr(y)
