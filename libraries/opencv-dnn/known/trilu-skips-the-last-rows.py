# Library: OpenCV 5.1.0
# Request: `Trilu` of ones of the shape [3, 2]
# Gives: a last row of ones
# Right: [[1, 1], [0, 1], [0, 0]]
# Kind: silent, everyday
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[3, 2] x) => (float[3, 2] y) {
    y = Trilu(x)
}
""")
onnx.checker.check_model(model, full_check=True)
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.ones((3, 2), np.float32), "x")
y = net.forward()
assert y.tolist() == [[1, 1], [0, 1], [0, 0]], repr(y)
