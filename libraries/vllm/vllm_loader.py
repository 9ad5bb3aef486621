"""The files of vLLM that hold the kernels under check."""

from unittest.mock import MagicMock, patch

from shipped_kernels import Package

# isort: split
# Triton reads the interpreter's switch, which shipped_kernels sets, as it is imported.
import torch
import triton
import triton.language as tl

package = Package(
    "vllm",
    real=[
        "vllm.model_executor.warmup.jit_warmup",
        "vllm.model_executor.warmup.jit_warmup_triton_helper",
    ],
    given={
        "vllm.triton_utils": {"triton": triton, "tl": tl, "HAS_TRITON": True},
        # As ROCm, since the other branch asks the GPU for its generation.
        "vllm.platforms": {"current_platform": MagicMock(is_rocm=lambda: True)},
        "vllm.utils.torch_utils": {
            "async_tensor_h2d": lambda data, device=None, dtype=None: torch.tensor(
                data, device=device, dtype=dtype
            )
        },
        "vllm.v1.kv_cache_interface": {"is_quantized_kv_cache": lambda name: name != "auto"},
        "vllm.model_executor.layers.quantization.utils.quant_utils": {
            "get_fp8_min_max": lambda: (-448.0, 448.0)
        },
    },
)
# For wrappers that refuse a CPU tensor, or take another path with one.
as_on_gpu = patch.object(torch.Tensor, "is_cuda", True)

hf3fs = package.load(
    "vllm.distributed.kv_transfer.kv_connector.v1.hf3fs.utils.gather_scatter_helper"
)
cache_flash = package.load("vllm.v1.attention.ops.triton_reshape_and_cache_flash")
common = package.load("vllm.v1.attention.ops.common")
copy_rows = as_on_gpu(package.load("vllm.distributed.eplb.rebalance_execute").copy_rows)
qsa_store_cache_rows = as_on_gpu(
    package.load("vllm.models.qwen4_exp.nvidia.ops.qsa").qsa_store_cache_rows
)
