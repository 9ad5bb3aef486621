"""The files of Flash Linear Attention whose kernels only move cells."""

import sys
from contextlib import nullcontext

from shipped_kernels import Package

package = Package(
    "fla",
    real=["fla.ops.utils.index", "fla.ops.utils.op"],
    given={
        "fla": {"__version__": "0.6.2"},
        "fla.backends": {"dispatch": lambda function: function},
        "fla.utils": {"autotune_cache_kwargs": {}, "IS_AMD": False, "IS_NPU": False},
        "fla.utils.env": {"FLA_DISABLE_TENSOR_CACHE": True, "FLA_TENSOR_CACHE_SIZE": 0},
        "fla.utils.hardware": {"custom_device_ctx": nullcontext},
    },
)
decorators = package.load("fla.utils.decorators")
vars(sys.modules["fla.utils"]).update(
    input_guard=decorators.input_guard, tensor_cache=decorators.tensor_cache
)
pack = package.load("fla.ops.utils.pack")
# Choosing among several configurations means timing them on a GPU. They differ in warps only.
del pack.packunpack_sequence_kernel.configs[1:]
conv = package.load("fla.modules.causal_conv1d.ops")
