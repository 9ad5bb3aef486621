"""The files of Conch that hold the kernels under check."""

from shipped_kernels import Package

package = Package(
    "conch", real=["conch.kernels.vllm.copy_blocks", "conch.kernels.vllm.reshape_and_cache"]
)

copy_blocks = package.load("conch.ops.vllm.copy_blocks").copy_blocks
reshape_and_cache = package.load("conch.ops.vllm.reshape_and_cache").reshape_and_cache
