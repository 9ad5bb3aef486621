"""The files of LMDeploy that hold the kernels under check."""

from unittest.mock import MagicMock

from shipped_kernels import Package

# One object for all its users, since the wrappers compare its members.
package = Package("lmdeploy", given={"lmdeploy.messages": {"QuantPolicy": MagicMock()}})

copy_cache_blocks = package.load("lmdeploy.pytorch.kernels.cuda.copy_cache").copy_cache_blocks
fill_kv_cache = package.load("lmdeploy.pytorch.kernels.cuda.fill_kv_cache").fill_kv_cache
flatten_kv_cache = package.load("lmdeploy.pytorch.kernels.cuda.flatten_kv_cache").flatten_kv_cache
