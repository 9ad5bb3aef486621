# Library: ONNX Runtime 1.32.0
# Request: `Split` of an `int8` `[8200, 513, 512]` into 8197 rows and 3
# Gives: `narrowing_error`, from 2^31 cells on
# Right: the two pieces
# Kind: refusal, large
# Upstream: none found; CUDA may get the same limit, https://github.com/microsoft/onnxruntime/pull/32551
import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np  # noqa: E402
import onnx.parser  # noqa: E402
import onnxruntime as ort  # noqa: E402

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (int8[8200, 513, 512] x) => (int8[3, 513, 512] y)
    <int64[2] sizes = {8197, 3}>
    {
        rest, y = Split<axis = 0>(x, sizes)
    }
""")
x = np.zeros((8200, 513, 512), np.int8)
x[-3:] = 7
(y,) = ort.InferenceSession(model.SerializeToString()).run(None, {"x": x})
assert (y == 7).all()
