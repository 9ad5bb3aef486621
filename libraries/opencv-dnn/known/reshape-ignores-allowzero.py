# Library: OpenCV 5.1.0
# Request: `Reshape<allowzero = 1>` of the shape [0, 1] to [0, 0]
# Gives: the shape [0, 1]
# Right: the shape [0, 0]
# Kind: silent, edge
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[0, 1] x) => (float[0, 0] y)
    <int64[2] shape = {0, 0}>
    {
        y = Reshape<allowzero = 1>(x, shape)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.ones((0, 1), np.float32), "x")
y = net.forward()
assert y.shape == (0, 0), repr(y)
