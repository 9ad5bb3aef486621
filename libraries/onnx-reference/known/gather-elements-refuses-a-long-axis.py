# Library: ONNX 1.21.0
# Request: `GatherElements(arange(64), [5])`
# Gives: ValueError: Need at least 0 and at most 64 array objects
# Right: [5]
# Kind: refusal, everyday
# Upstream: mended by 1.24.0
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[64] x) => (float[1] y) <int64[1] at = {5}> {
    y = GatherElements(x, at)
}
""")
onnx.checker.check_model(model, full_check=True)
session = ReferenceEvaluator(model)
[y] = session.run(None, {"x": np.arange(64, dtype=np.float32)})
assert y.tolist() == [5], y
