# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `scatter(x[:, :2], 0, index, src)`
# Gives: the values in the wrong cells, or past the end of the result
# Right: the values in the cells that the index names
# Kind: silent, everyday
# Upstream: none found

# The result is a clone, which is dense when the input has gaps or is expanded, but it is written
# with the input's strides. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x = torch.zeros(4, 4)[:, :2]
index, src = torch.tensor([[1, 1]]), torch.tensor([[1.0, 2.0]])
result = operator("scatter")(x, 0, index, src)
assert torch.equal(result, x.scatter(0, index, src)), result
