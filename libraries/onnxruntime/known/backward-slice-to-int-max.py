# Library: ONNX Runtime 1.32.0
# Request: `Slice([1, 2, 3], starts=[-1], ends=[2147483647], steps=[-1])`
# Gives: [3, 2, 1]
# Right: []
# Kind: silent, extreme
# Upstream: reported, https://github.com/microsoft/onnxruntime/issues/11107
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[3] x) => (float[0] y)
<int64[1] back = {-1}, int64[1] ends = {2147483647}, int64[1] axes = {0}> {
    y = Slice(x, back, ends, axes, back)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.array([1, 2, 3], np.float32)})
assert y.shape == (0,), y
