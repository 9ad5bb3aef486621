# Library: ONNX Runtime 1.32.0
# Request: `Where([true], [-0.0], [-0.0])`
# Gives: [0.0]
# Right: [-0.0]
# Kind: bits, everyday
# Upstream: reported, https://github.com/microsoft/onnxruntime/issues/32191
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[1] x) => (float[1] y) <bool[1] mask = {1}> {
    y = Where(mask, x, x)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.array([-0.0], np.float32)})
assert np.signbit(y[0]), y
