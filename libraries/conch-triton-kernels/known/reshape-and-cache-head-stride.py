# Library: Conch 1.3, in Triton's interpreter
# Request: `reshape_and_cache` to a cache whose heads have another stride than the key's
# Gives: heads are written to the wrong cells, even with `strict=True`
# Right: each head is written to its slot
# Kind: silent, edge
# Upstream: none found

# The kernel takes `kv_cache_head_stride` and never uses it: it finds the cache's head with the
# key's stride. A cache stored with heads before slots (HND) shows it. No GPU has confirmed it.
import torch
from conch_triton_kernels_loader import reshape_and_cache

key = torch.arange(1.0, 9.0).view(1, 2, 4)
keys, values = (torch.zeros(1, 2, 16, 4).transpose(1, 2) for _ in range(2))
reshape_and_cache(key, key, keys, values, torch.tensor([0]), strict=True)
assert torch.equal(keys[0, 0], key[0]), keys[0, 0]
