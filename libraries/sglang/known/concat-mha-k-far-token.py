# Library: SGLang 1.0.1, in Triton's interpreter
# Request: `concat_and_cast_mha_k_triton` with a token that starts past 2^31 elements
# Gives: cells from outside the keys
# Right: the token's key
# Kind: silent, large
# Upstream: none found

# Both kernels multiply the program's int32 index by the token's stride. `k_nope` is a slice of
# [tokens, heads, 256], so with 128 heads on a rank it wraps after 65,536 tokens, and with 96 after
# 87,381; a chunk of the prefix has up to 131,072. Three tokens far apart stand for those here.
# No GPU has confirmed it.
import torch
from sglang_loader import mla_qk_prep

# The room before the keys takes the stray read. Untouched memory costs nothing.
memory = torch.empty(5, 2**30, dtype=torch.float16)
nope = memory[2:, : 2 * 128].unflatten(1, (2, 128))
nope[:] = 1
rope = torch.ones(3, 1, 64, dtype=torch.float16)
out = torch.zeros(3, 2, 192, dtype=torch.float16)
mla_qk_prep.concat_and_cast_mha_k_triton(out, nope, rope)
assert (out == 1).all()
