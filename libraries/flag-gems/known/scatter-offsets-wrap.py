# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `scatter_(x, 0, index, src)` with a 64-bit index of a row past 2^31 cells
# Gives: the row is left as it was, and memory before the tensor is written
# Right: the row holds `src`
# Kind: silent, large
# Upstream: none found

# The generated launcher has `int32_offset = int32_offset or True`, so the 64-bit path is never
# taken. `scatter` uses the same launcher. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The first half is there to take the stray write.
x = torch.empty(2**22 + 1, 1024, dtype=torch.uint8)[2**21 :]
x[-1] = 0
src = torch.ones(1, 1024, dtype=torch.uint8)
operator("scatter_", "ops.scatter")(x, 0, torch.full((1, 1024), 2**21), src)
assert torch.equal(x[-1], src[0]), x[-1]
