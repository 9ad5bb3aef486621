# Library: tinygrad 0.14.0
# Request: `t[1::2] = Tensor([9.0])`, where `t` has three cells and is not yet realized
# Gives: IndexError: shape mismatch
# Right: [1.0, 9.0, 3.0]
# Kind: refusal, everyday
# Upstream: none found

from tinygrad import Tensor

t = Tensor([1.0, 2.0, 3.0], device="PYTHON").clone()
t[1::2] = Tensor([9.0], device="PYTHON")
assert t.tolist() == [1, 9, 3], t.tolist()
