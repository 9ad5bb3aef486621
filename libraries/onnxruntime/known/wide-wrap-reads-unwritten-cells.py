# Library: ONNX Runtime 1.24.2
# Request: `Pad([1, 2], pads=[5, 0], mode=wrap)`
# Gives: cells that were never written
# Right: [2, 1, 2, 1, 2, 1, 2]
# Kind: silent, everyday
# Upstream: mended by 1.32.0
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2] x) => (float[7] y) <int64[2] pads = {5, 0}> {
    y = Pad <mode = "wrap"> (x, pads)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.array([1, 2], np.float32)})
assert y.tolist() == [2, 1, 2, 1, 2, 1, 2], y
