# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `replication_pad3d(video[:, :1], [1] * 6)` on frames of a tensor past 2^31 cells
# Gives: memory before the tensor, for the last channel
# Right: each channel, padded
# Kind: silent, large
# Upstream: none found

# Every offset is worked out in 32 bits, so a dense input or result of that size wraps too.
# No GPU has confirmed it.
import torch
from flag_gems_loader import operator

# The first half is there to take the stray read.
memory = torch.empty(5, 2**28, 2, 2, dtype=torch.uint8)
memory[0, 0] = 0
x = memory[2:, :1].fill_(1)
result = operator("replication_pad3d")(x, [1] * 6)
assert torch.equal(result, torch.ops.aten.replication_pad3d(x, [1] * 6)), result[-1]
