# Library: OpenCV 5.1.0
# Request: `Concat` of a float16 input and a float16 `ConstantOfShape`
# Gives: a failed assertion that the two have one type
# Right: [1, 0]
# Kind: refusal, everyday
# Upstream: none found
import cv2
import numpy as np
import onnx.parser

model = onnx.parser.parse_model("""
    <ir_version: 10, opset_import: ["" : 21]>
    g (float16[1] x) => (float16[2] y)
    <int64[1] shape = {1}>
    {
        t = ConstantOfShape<value = float16[1] {0}>(shape)
        y = Concat<axis = 0>(x, t)
    }
""")
net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
net.setInput(np.float16([1]), "x")
y = net.forward()
assert y.tolist() == [1, 0], repr(y)
