# Library: ONNX 1.21.0
# Request: `Gather(ones([2, 3]), [])`
# Gives: the shape [0]
# Right: the shape [0, 3]
# Kind: silent, edge
# Upstream: mended by 1.24.0
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2, 3] x, int64[0] at) => (float[0, 3] y) {
    y = Gather(x, at)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ReferenceEvaluator(model)
[y] = session.run(None, {"x": np.ones((2, 3), np.float32), "at": np.zeros(0, np.int64)})
assert y.shape == (0, 3), y.shape
