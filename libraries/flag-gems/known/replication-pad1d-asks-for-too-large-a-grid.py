# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `replication_pad1d(x, [1, 1])` on a batch of 128 with 512 channels
# Gives: a grid past 65,535 on an axis where CUDA refuses that
# Right: each row, padded
# Kind: refusal, large
# Upstream: none found

# The batch times the channels is the grid's second extent. No GPU has confirmed it.
import torch
from flag_gems_loader import grids_of, operator

for grid in grids_of(operator("replication_pad1d"), torch.ones(128, 512, 4), [1, 1]):
    assert all(extent <= 65_535 for extent in grid[1:]), grid
