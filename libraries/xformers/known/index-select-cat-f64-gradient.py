# Library: xFormers 0.0.36, in Triton's interpreter
# Request: the gradient of `index_select_cat` in float64
# Gives: values rounded to float32
# Right: the incoming gradient, unchanged
# Kind: silent, edge
# Upstream: none found

# The backward kernel only moves cells, but casts them to float32 on the way.
# No GPU has confirmed it.
import torch
from xformers_loader import grad, index_select_cat

source = torch.zeros(2, 2, dtype=torch.float64, requires_grad=True)
incoming = torch.tensor([0.1, 1e-60], dtype=torch.float64)
(gradient,) = grad(index_select_cat([source], [torch.tensor([1])]), source, incoming)
assert torch.equal(gradient[1], incoming), gradient[1].tolist()
