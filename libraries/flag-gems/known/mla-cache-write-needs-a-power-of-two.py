# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `concat_and_cache_mla` with a latent rank of 384
# Gives: an error: arange's range must be a power of 2
# Right: the token in the cache, as with vLLM's operator, which it replaces
# Kind: refusal, edge
# Upstream: none found

# The block size is `min(kv_lora_rank, 512)`, not rounded up, though the kernel's loops are masked
# for any rank. The compiler has the same rule. No GPU has confirmed it.
import torch
from flag_gems_loader import operator
from triton.runtime.errors import InterpreterError

latent, rotary, cache = torch.ones(1, 384), torch.ones(1, 64), torch.zeros(1, 1, 448)
write = operator("concat_and_cache_mla", "fused.concat_and_cache_mla")
try:
    write(latent, rotary, cache, torch.tensor([0]), "auto", torch.ones(1))
except InterpreterError as error:
    raise AssertionError("it refused") from error
assert cache.all(), cache
