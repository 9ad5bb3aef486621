"""The files of SGLang that hold the kernels under check."""

from contextlib import nullcontext
from unittest.mock import patch

import torch
from shipped_kernels import Package

package = Package(
    "sglang",
    given={
        # With no count of cores, the bitmask's kernel has one program for each tile.
        "sglang.srt.utils": {"get_device_core_count": lambda: 0},
        "sglang.kernels.ops.quantization.fp8_kernel": {"is_fp8_fnuz": lambda: False},
    },
)
# Some wrappers make their tensors' GPU the current one, and torch.cpu has no such call.
with_device = patch.object(torch.cpu, "device", nullcontext, create=True)

bitmask_ops = package.load("sglang.kernels.ops.grammar.bitmask_ops")
cache_ops = package.load("sglang.kernels.ops.kvcache.cache_ops")
dsv4_store = package.load("sglang.kernels.ops.kvcache.dsv4_main_kv_store")
mla_qk_prep = package.load("sglang.kernels.ops.attention.mla_qk_prep")
pad = package.load("sglang.kernels.ops.attention.pad")
shuffle_5d = package.load("sglang.kernels.ops.kvcache.shuffle_5d_cache")
swa_mla = package.load("sglang.srt.layers.attention.swa_mla_fallback.ops")
varlen = package.load("sglang.kernels.ops.diffusion.layout.varlen_pack_pad_triton")
pack_segmented_qkv = with_device(varlen.fused_pack_segmented_qkv)
scatter_to_padded = with_device(varlen.fused_scatter_to_padded)


def mend_scalar_masks():
    """Triton's interpreter gives a comparison of scalars a type that no mask may have."""
    from triton.language import int1
    from triton.runtime.interpreter import InterpreterBuilder

    create_splat = InterpreterBuilder.create_splat

    def splat(builder, kind, scalar):
        if scalar.data.dtype == bool:
            scalar.dtype = int1
        return create_splat(builder, kind, scalar)

    InterpreterBuilder.create_splat = splat
