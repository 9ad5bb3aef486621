# Library: SGLang 1.0.1, in Triton's interpreter
# Request: `fused_pack_segmented_qkv` of a negative zero
# Gives: a positive zero
# Right: the same bits, as its docstring promises ("bitwise equivalent")
# Kind: bits, edge
# Upstream: none found

# The kernel joins its two masked loads by adding them, and -0.0 + 0.0 is 0.0. It matters only to
# those who compare bits. No GPU has confirmed it.
import torch
from sglang_loader import mend_scalar_masks, pack_segmented_qkv

mend_scalar_masks()
x = torch.full((1, 1, 1, 2), -0.0)
q, _, _ = pack_segmented_qkv(x, x, x, x, x, x, torch.tensor([0, 1]))
assert q.signbit().all(), q
