"""The files of Megatron Core that hold the kernels under check."""

from unittest.mock import patch

import torch
from shipped_kernels import Package

# With one configuration, the autotuner has nothing to time on a GPU.
package = Package(
    "megatron", given={"megatron.core.tuning": {"autotune_configs": lambda configs: configs[:1]}}
)
# For wrappers that refuse a CPU tensor, or take another path with one.
as_on_gpu = patch.object(torch.Tensor, "is_cuda", True)

tensor_ops = package.load("megatron.core.inference.contexts.attention_context.triton.tensor_ops")
tensor_masked_update = as_on_gpu(tensor_ops.tensor_masked_update)
contiguous_rows = as_on_gpu(package.load("megatron.core.fusions.fused_row_copy").contiguous_rows)
conv = package.load("megatron.core.ssm.ops.common.causal_conv1d_varlen")
