# Library: ONNX Runtime 1.32.0
# Request: `Transpose`, `Pad` with `axes = [2, 1, 0]`, and `Transpose` of the shape [2, 2, 2]
# Gives: the wrong axis padded, only when optimised; with fewer axes than the rank, an error
# Right: the shape [3, 2, 2]
# Kind: silent, everyday
# Upstream: none found
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2, 2, 2] x) => (float[a, b, c] y)
<int64[6] pads = {1, 0, 0, 0, 0, 0}, int64[3] axes = {2, 1, 0}>
{
    turned = Transpose<perm = [1, 2, 0]>(x)
    padded = Pad(turned, pads, , axes)
    y = Transpose<perm = [2, 0, 1]>(padded)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.ones((2, 2, 2), np.float32)})
assert y.shape == (3, 2, 2), y.shape
