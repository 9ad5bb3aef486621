# Library: xFormers 0.0.36, in Triton's interpreter
# Request: `index_select_cat` of a source that is not contiguous
# Gives: cells in the wrong places, and writes past the result
# Right: what the docstring's `torch.cat` gives
# Kind: silent, everyday
# Upstream: none found

# The kernel takes the source's strides and uses them for the dense result too. The strides here
# keep the writes inside the result. No GPU has confirmed it.
import torch
from xformers_loader import index_select_cat

source = torch.arange(1.0, 6.0).unfold(0, 3, 1)
index = torch.tensor([2, 0])
out = index_select_cat([source], [index])
assert torch.equal(out, source[index].flatten()), out
