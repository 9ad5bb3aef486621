# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `triu_(x[::2])` on a batch of matrices
# Gives: zeros in `x[1]`, which is outside the view, and none in `x[2]`
# Right: zeros below the diagonals of `x[0]` and `x[2]`
# Kind: silent, edge
# Upstream: none found

# Any view of three axes whose matrices are dense is passed on as it is, but the kernel takes the
# matrices to follow each other without gaps. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x, right = torch.ones(4, 2, 2), torch.ones(4, 2, 2)
operator("triu_", "ops.triu")(x[::2])
right[::2].triu_()
assert torch.equal(x, right), x
