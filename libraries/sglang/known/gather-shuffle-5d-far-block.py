# Library: SGLang 1.0.1, in Triton's interpreter
# Request: `launch_gather_shuffle_5d_to_linear` with an int32 slot past 2^31 elements
# Gives: cells from outside the caches
# Right: the slot's key and value
# Kind: silent, large
# Upstream: none found

# The block's offset has the type of the slots, and the AITER backend's prefill passes its int32
# `kv_indices`. With 8 heads of 128 in fp8, that is 2 GiB of keys in one layer, or 2.1 million
# tokens. No GPU has confirmed it.
import torch
from sglang_loader import shuffle_5d

heads, dim, block, x = 8, 128, 16, 16
blocks = 2**31 // (heads * dim * block) + 1
# The room before each cache takes the stray read. Untouched memory costs nothing.
keys = torch.empty(2 * blocks, heads, dim // x, block, x, dtype=torch.uint8)[blocks:]
values = torch.empty(2 * blocks, heads, block // x, dim, x, dtype=torch.uint8)[blocks:]
keys[-1], values[-1] = 1, 2
slots = torch.tensor([(blocks - 1) * block], dtype=torch.int32)
key, value = shuffle_5d.launch_gather_shuffle_5d_to_linear(keys, values, slots)
assert (key == 1).all() and (value == 2).all()
