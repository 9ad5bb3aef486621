# Library: vLLM 0.36.0, in Triton's interpreter
# Request: `scatter_kv_caches` to a block that starts past 2^31 elements
# Gives: a write outside the cache
# Right: the block is written
# Kind: silent, large
# Upstream: none found

# The wrapper makes the token indices int32, and the kernel multiplies the block's index by its
# stride without widening it. In the layouts that put blocks before layers, that stride spans all
# layers, so a pool of 4 GiB in all is enough. No GPU has confirmed it.
import torch
from vllm_loader import hf3fs

heads, block, dim = 8, 16, 256
blocks = 2**31 // (heads * block * dim) + 1
# The room before the cache takes the stray write. Untouched memory costs nothing.
memory = torch.empty(2 * blocks, heads, block, dim, dtype=torch.float16)
cache = memory[blocks:]
cache[-1] = 0
source = torch.ones(1, heads, block, dim, dtype=torch.float16)
tokens = list(range((blocks - 1) * block, blocks * block))
pointers = torch.tensor([cache.data_ptr()])
hf3fs.scatter_kv_caches(pointers, blocks * block, source, tokens, block, heads, dim, cache.stride())
assert torch.equal(cache[-1], source[0])
