# Library: OpenCV 5.1.0
# Request: `ScatterElements<axis = -1>([1, 2], [0], [9])`
# Gives: a failed assertion in `operator[]`
# Right: [9, 2]
# Kind: refusal, everyday
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float[2] x) => (float[2] y)
    <int64[1] i = {0}, float[1] source = {9}>
    {
        y = ScatterElements<axis = -1>(x, i, source)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.float32([1, 2]), "x")
y = net.forward()
assert y.tolist() == [9, 2], repr(y)
