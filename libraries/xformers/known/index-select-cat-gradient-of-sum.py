# Library: xFormers 0.0.36, in Triton's interpreter
# Request: the gradient of `index_select_cat(...).sum()`
# Gives: ValueError, "The strides of the grad_source and grad_output tensors must match"
# Right: ones in the rows that were picked
# Kind: refusal, everyday
# Upstream: none found

# Autograd hands on the gradient of a sum as a broadcast view. The backward pass reshapes it, which
# copies nothing, and its launcher then refuses the strides. No GPU has confirmed it.
import torch
from xformers_loader import grad, index_select_cat

source = torch.zeros(3, 2, requires_grad=True)
try:
    (gradient,) = grad(index_select_cat([source], [torch.tensor([2, 0])]).sum(), source)
except ValueError as error:
    raise AssertionError(error) from error
assert gradient.tolist() == [[1, 1], [0, 0], [1, 1]]
