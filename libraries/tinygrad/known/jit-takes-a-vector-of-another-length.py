# Library: tinygrad 0.14.0
# Request: a `TinyJit` of `x + 1` that was recorded on one cell, called on `[1, 2]`
# Gives: [2], with no error
# Right: [2, 3], or the JitError that a matrix of another shape gets
# Kind: acceptance, invalid
# Upstream: reported, https://github.com/tinygrad/tinygrad/pull/17962

from tinygrad import Tensor, TinyJit
from tinygrad.engine.jit import JitError

jit = TinyJit(lambda x: (x + 1).realize())
for _ in range(3):
    jit(Tensor([1.0], device="PYTHON").clone())
try:
    got = jit(Tensor([1.0, 2], device="PYTHON").clone()).tolist()
except JitError:
    got = None
assert got in (None, [2, 3]), got
