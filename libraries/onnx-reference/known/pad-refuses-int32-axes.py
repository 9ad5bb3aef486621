# Library: ONNX 1.24.0
# Request: `Pad([1], pads=[0, 1], axes=int32([0]))`, with constant axes
# Gives: a ShapeInferenceError from the checker, though `Pad` allows that type
# Right: [1, 0]
# Kind: refusal, everyday
# Upstream: none found
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[1] x) => (float[2] y) <int64[2] pads = {0, 1}, int32[1] axes = {0}> {
    y = Pad(x, pads, , axes)
}
""")
onnx.checker.check_model(model, full_check=True)
[y] = ReferenceEvaluator(model).run(None, {"x": np.ones(1, np.float32)})
assert y.tolist() == [1, 0], y
