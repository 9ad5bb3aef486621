# Library: OpenCV 5.1.0
# Request: `Gather` of an `int8` `[8200, 513, 512]`; also `Pad`, `Reshape` and `BitwiseNot`
# Gives: a failed assertion that the tensor is continuous, from 2^31 cells on
# Right: the cells
# Kind: refusal, large
# Upstream: none found for dnn; the flag is discussed in https://github.com/opencv/opencv/issues/12018
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (int8[8200, 513, 512] x) => (int8[513, 512] y)
    <int64 index = {8199}>
    {
        y = Gather<axis = 0>(x, index)
    }
""")
x = np.zeros((8200, 513, 512), np.int8)
x[-1] = 7
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(cv2.Mat(x, wrap_channels=False), "x")
assert (net.forward() == 7).all()
