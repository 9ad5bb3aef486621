"""The files of xFormers that hold the kernels under check."""

from unittest.mock import patch

import torch
from shipped_kernels import Package

package = Package(
    "xformers",
    real=["xformers.ops.common", "xformers.ops._triton", "xformers.ops._triton.k_index_select_cat"],
    given={"xformers": {"_is_triton_available": lambda: True}},
)
# The launchers refuse a CPU tensor.
as_on_gpu = patch.object(torch.Tensor, "is_cuda", True)

index_select_cat = as_on_gpu(package.load("xformers.ops.indexing").index_select_cat)
grad = as_on_gpu(torch.autograd.grad)
