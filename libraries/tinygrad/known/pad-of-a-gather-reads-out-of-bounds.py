# Library: tinygrad 0.14.0
# Request: `Tensor([1.0, 2.0])[Tensor([0, 0, 0, 0])].pad((5, 0))`
# Gives: a kernel that loads the index at -5, which the `PYTHON` device refuses
# Right: five zeros and four ones
# Kind: refusal, everyday
# Upstream: none found

from tinygrad import Tensor

t, index = Tensor([1.0, 2.0], device="PYTHON"), Tensor([0, 0, 0, 0], device="PYTHON")
assert t[index].pad((5, 0)).tolist() == [0] * 5 + [1] * 4
