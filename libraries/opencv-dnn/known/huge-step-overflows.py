# Library: OpenCV 5.1.0
# Request: `x[::2**31 - 1]` of [1, 2], as a `Slice`
# Gives: no cells
# Right: [1]
# Kind: silent, extreme
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[2] x) => (float[1] y)
    <int64[1] start = {0}, int64[1] stop = {2},
     int64[1] axes = {0}, int64[1] step = {2147483647}>
    {
        y = Slice(x, start, stop, axes, step)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.float32([1, 2]), "x")
y = net.forward()
assert y is not None and y.tolist() == [1], repr(y)
