# Library: ONNX Runtime 1.32.0
# Request: `Pad([1], pads=[0, 1], axes=int32([0]))`, with constant axes
# Gives: a ShapeInferenceError, from the code of ONNX that it has built in
# Right: [1, 0]
# Kind: refusal, everyday
# Upstream: none found
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[1] x) => (float[2] y) <int64[2] pads = {0, 1}, int32[1] axes = {0}> {
    y = Pad(x, pads, , axes)
}
""")
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.ones(1, np.float32)})
assert y.tolist() == [1, 0], y
