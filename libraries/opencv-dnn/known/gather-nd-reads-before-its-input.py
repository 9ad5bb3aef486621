# Library: OpenCV 5.1.0
# Request: `GatherND([1, 2], [[-1]])`
# Gives: a cell from before the input
# Right: [2]
# Kind: silent, everyday
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
<ir_version: 10, opset_import: ["" : 21]>
g (float[2] x) => (float[1] y) <int64[1, 1] at = {-1}> {
    y = GatherND(x, at)
}
""")
onnx.checker.check_model(model, full_check=True)
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.float32([1, 2]), "x")
y = net.forward()
assert y.tolist() == [2], repr(y)
