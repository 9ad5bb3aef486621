# Library: OpenCV 5.1.0
# Request: `Pad` of an int8 [1] with the value -1
# Gives: [1, 127]
# Right: [1, -1]
# Kind: silent, everyday
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (int8[1] x) => (int8[2] y)
    <int64[2] pads = {0, 1}, int8 value = {-1}>
    {
        y = Pad(x, pads, value)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.int8([1]), "x")
y = net.forward()
assert y.tolist() == [1, -1], repr(y)
