# Library: OpenCV 5.1.0
# Request: `x[::-1]` of the shape [0, 0], as a `Slice`
# Gives: the shape [1, 0]
# Right: the shape [0, 0]
# Kind: silent, edge
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[0, 0] x) => (float[0, 0] y)
    <int64[1] start = {-1}, int64[1] stop = {-9223372036854775808},
     int64[1] axes = {0}, int64[1] step = {-1}>
    {
        y = Slice(x, start, stop, axes, step)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.ones((0, 0), np.float32), "x")
y = net.forward()
assert y.shape == (0, 0), repr(y)
