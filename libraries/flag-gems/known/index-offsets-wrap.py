# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `index(x, [rows])` with a 32-bit index of a row past 2^31 cells
# Gives: memory before the tensor
# Right: the row that the index names
# Kind: silent, large
# Upstream: none found

# The kernel multiplies the index by the stride in the index's own type. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The first half is there to take the stray read.
memory = torch.empty(2**22 + 1, 1024, dtype=torch.uint8)
memory[0], memory[-1] = 0, 1
x, rows = memory[2**21 :], torch.tensor([2**21], dtype=torch.int32)
result = operator("index")(x, [rows])
assert torch.equal(result, x[rows]), result
