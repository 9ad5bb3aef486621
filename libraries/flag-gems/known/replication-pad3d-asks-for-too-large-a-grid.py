# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `replication_pad3d(x, [1] * 6)` on a batch of 8 with 256 channels and 32 frames
# Gives: a grid past 65,535 on an axis where CUDA refuses that
# Right: each volume, padded
# Kind: refusal, large
# Upstream: none found

# The batch times the channels times the padded depth is the grid's third extent.
# No GPU has confirmed it.
import torch
from flag_gems_loader import grids_of, operator

for grid in grids_of(operator("replication_pad3d"), torch.ones(8, 256, 32, 2, 2), [1] * 6):
    assert all(extent <= 65_535 for extent in grid[1:]), grid
