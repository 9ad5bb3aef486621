# Library: ONNX Runtime 1.32.0
# Request: `Neg(Expand(Neg(ones([1, 3])), [0, 3]))`
# Gives: the shape [1, 3], only when optimised
# Right: the shape [0, 3]
# Kind: silent, edge
# Upstream: none found
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[1, 3] x) => (float[0, 3] y) <int64[2] shape = {0, 3}> {
    a = Neg(x)
    b = Expand(a, shape)
    y = Neg(b)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.ones((1, 3), np.float32)})
assert y.shape == (0, 3), y.shape
