# Library: SGLang 1.0.1, in Triton's interpreter
# Request: `apply_token_bitmask_inplace_triton` on logits cut from a padded vocabulary
# Gives: rows after the first are masked at the wrong tokens
# Right: each row is masked by its own bits
# Kind: silent, edge
# Upstream: none found

# The wrapper passes the row's width where the kernel takes the row's stride. The logits processor
# makes such a view: it cuts the padding off, and `.float()` copies nothing when the head is fp32
# and there is no graph's buffer. xgrammar mended the same mistake in its own copy of the kernel:
# https://github.com/mlc-ai/xgrammar/pull/390. No GPU has confirmed it.
import torch
from sglang_loader import bitmask_ops

logits = torch.zeros(2, 64)[:, :60].float()
only_token_5 = torch.tensor([[1 << 5, 0]] * 2, dtype=torch.int32)
bitmask_ops.apply_token_bitmask_inplace_triton(logits, only_token_5)
allowed = [row.isfinite().nonzero().flatten().tolist() for row in logits]
assert allowed == [[5], [5]], allowed
