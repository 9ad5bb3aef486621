# Library: OpenCV 5.1.0
# Request: `GatherND([1, 2], [1])`
# Gives: an internal error; an empty tensor where the result is a constant or is used again
# Right: 2, of rank 0
# Kind: refusal, edge
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2] x) => (float y) <int64[1] at = {1}> {
    y = GatherND(x, at)
}
""")
onnx.checker.check_model(model, full_check=True)
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.float32([1, 2]), "x")
y = net.forward()
assert y.tolist() == 2, repr(y)
