# Library: tinygrad 0.14.0
# Request: `t[::2] = Tensor([7.0, 8.0])`, where `t` is realized; so with a new axis
# Gives: `t` unchanged
# Right: [7, 2, 8, 4]
# Kind: silent, everyday
# Upstream: reported, https://github.com/tinygrad/tinygrad/pull/17855

from tinygrad import Tensor

t = Tensor([1.0, 2, 3, 4], device="PYTHON").clone().realize()
t[::2] = Tensor([7.0, 8], device="PYTHON")
assert t.tolist() == [7, 2, 8, 4], t.tolist()
