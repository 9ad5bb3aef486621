# Library: ONNX 1.24.0
# Request: `Trilu(ones([2, 2]), k=-2**63 + 1)`
# Gives: OverflowError, from NumPy's `tri`
# Right: the input
# Kind: refusal, extreme
# Upstream: none found
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2, 2] x) => (float[2, 2] y) <int64 k = {-9223372036854775807}> {
    y = Trilu(x, k)
}
""")
onnx.checker.check_model(model, full_check=True)
[y] = ReferenceEvaluator(model).run(None, {"x": np.ones((2, 2), np.float32)})
assert y.tolist() == [[1, 1], [1, 1]], y
