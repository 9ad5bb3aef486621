# Library: PyTorch 2.14.1
# Request: `zeros(3).roll(-(2**62) - 1, 0)`
# Gives: `RuntimeError`
# Right: the roll
# Kind: refusal, extreme
# Upstream: none found

# A shift counts modulo the extent, so any shift is valid.

import torch

shift = -(2**62) - 1
t = torch.arange(3)
assert t.roll(shift, 0).equal(t.roll(shift % 3, 0))
