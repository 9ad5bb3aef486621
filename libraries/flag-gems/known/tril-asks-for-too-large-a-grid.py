# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `tril(x)` on 65,536 matrices
# Gives: a grid past 65,535 on an axis where CUDA refuses that
# Right: their lower triangles
# Kind: refusal, large
# Upstream: none found

# The count of matrices is the grid's third extent. No GPU has confirmed it.
import torch
from flag_gems_loader import grids_of, operator

for grid in grids_of(operator("tril"), torch.ones(65_536, 2, 2)):
    assert all(extent <= 65_535 for extent in grid[1:]), grid
