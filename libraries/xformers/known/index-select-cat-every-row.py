# Library: xFormers 0.0.36, in Triton's interpreter
# Request: `index_select_cat` with as many indices as the source has rows
# Gives: ValueError, "The number of indices cannot exceed the number of rows"
# Right: the rows in that order
# Kind: refusal, edge
# Upstream: none found

# The launcher demands `num_indices < num_rows`, though its message, the docstring and the backward
# pass all allow as many. No GPU has confirmed it.
import torch
from xformers_loader import index_select_cat

source, index = torch.arange(6.0).view(2, 3), torch.tensor([1, 0])
try:
    out = index_select_cat([source], [index])
except ValueError as error:
    raise AssertionError(error) from error
assert torch.equal(out, source[index].flatten())
