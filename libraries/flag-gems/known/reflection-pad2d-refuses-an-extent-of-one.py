# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `reflection_pad2d(x, [1, 1, 0, 0])` on an image of one row
# Gives: a ValueError: spatial dimensions must be at least 2
# Right: the row, padded at both ends
# Kind: refusal, edge
# Upstream: none found

# It asks for two cells along both axes, even one that is not padded. The interpreter cannot run
# this kernel's mask, so only the refusal is shown. No GPU has confirmed it.
import torch
from flag_gems_loader import as_if_on_gpu, grids_of, operator

x = torch.ones(1, 1, 4)
assert torch.ops.aten.reflection_pad2d(x, [1, 1, 0, 0]).shape == (1, 1, 6)
try:
    grids_of(as_if_on_gpu(operator("reflection_pad2d")), x, [1, 1, 0, 0])
except ValueError as error:
    raise AssertionError("it refused") from error
