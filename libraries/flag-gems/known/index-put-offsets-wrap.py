# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `index_put_(x, [rows], values)` with a 32-bit index of a row past 2^31 cells
# Gives: the row is left as it was, and memory before the tensor is written
# Right: the row holds the values
# Kind: silent, large
# Upstream: reported, https://github.com/flagos-ai/FlagGems/issues/6411

# The kernel multiplies the index by the stride in the index's own type. `_index_put_impl_` uses the
# same kernel. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The first half is there to take the stray write.
x = torch.empty(2**22 + 1, 1024, dtype=torch.uint8)[2**21 :]
x[-1] = 0
values = torch.ones(1, 1024, dtype=torch.uint8)
operator("index_put_", "ops.index_put")(x, [torch.tensor([2**21], dtype=torch.int32)], values)
assert torch.equal(x[-1], values[0]), x[-1]
