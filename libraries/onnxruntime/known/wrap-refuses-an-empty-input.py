# Library: ONNX Runtime 1.32.0
# Request: `Pad(zeros([0, 2]), pads=[0, 1, 0, 1], mode=wrap)`
# Gives: the error "Unexpected mode of 3"
# Right: the shape [0, 4], as in mode edge
# Kind: refusal, edge
# Upstream: none found
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[0, 2] x) => (float[0, 4] y) <int64[4] pads = {0, 1, 0, 1}> {
    y = Pad <mode = "wrap"> (x, pads)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.zeros((0, 2), np.float32)})
assert y.shape == (0, 4), y.shape
