# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `embedding(weight, ids)` with a 32-bit id of a row past 2^31 cells
# Gives: memory before the table
# Right: the row that the id names
# Kind: silent, large
# Upstream: none found

# The kernel multiplies the id by the width in the id's own type. A table of 256,000 rows of 12,288
# is large enough. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The first half is there to take the stray read.
memory = torch.empty(2**22 + 1, 1024, dtype=torch.float16)
memory[0], memory[-1] = 0, 1
weight, ids = memory[2**21 :], torch.tensor([2**21], dtype=torch.int32)
result = operator("embedding")(weight, ids)
assert torch.equal(result, torch.embedding(weight, ids)), result
