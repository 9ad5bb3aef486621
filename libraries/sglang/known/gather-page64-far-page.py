# Library: SGLang 1.0.1, in Triton's interpreter
# Request: `gather_page64_kv_latent` from a page that starts past 2^31 elements
# Gives: cells from outside the cache, marked as valid
# Right: the page's cells
# Kind: silent, large
# Upstream: none found

# The kernel narrows the page's index to int32, whatever the table's type, before it multiplies by
# the token's stride. With a latent of 576, that is 3.7 million tokens in one layer's pool.
# No GPU has confirmed it.
import torch
from sglang_loader import mend_scalar_masks, swa_mla

mend_scalar_masks()
dim = 576
pages = 2**31 // (64 * dim) + 2
# The room before the cache takes the stray read. Untouched memory costs nothing.
cache = torch.empty(2 * pages * 64, 1, dim, dtype=torch.float16)[pages * 64 :]
cache[-64:] = 1
table, lengths = torch.tensor([[pages - 1]]), torch.tensor([8])
latent, valid = swa_mla.gather_page64_kv_latent(cache, table, lengths, 8, 1, dim)
assert valid.all() and (latent == 1).all()
