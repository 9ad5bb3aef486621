# Library: ONNX Runtime 1.24.2
# Request: `Split(Slice(zeros([0]), starts=[-1], ends=[-9], steps=[-1]), [0])`
# Gives: a ShapeInferenceError, as it takes the slice to have one cell
# Right: the shape [0]
# Kind: refusal, edge
# Upstream: mended by 1.32.0
import os

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[0] x) => (float[0] y)
<int64[1] back = {-1}, int64[1] ends = {-9}, int64[1] axes = {0}, int64[1] sizes = {0}> {
    flipped = Slice(x, back, ends, axes, back)
    y = Split(flipped, sizes)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ort.InferenceSession(model.SerializeToString())
[y] = session.run(None, {"x": np.zeros(0, np.float32)})
assert y.shape == (0,), y.shape
