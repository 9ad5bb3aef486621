# Library: FlagGems 5.0.2, in Triton's interpreter
# Request: `slice_scatter(x, src, 0, -2)`, as in `x[-2:] = src`
# Gives: an AssertionError about the size of `src`
# Right: `x` with its last two cells replaced
# Kind: refusal, everyday
# Upstream: none found

# The bounds are not brought into range as a slice's are: a negative start stays negative, an end
# past the extent is not clamped, and an end of 0 is taken for none. With a step, the size can
# happen to fit, and the result is then wrong in silence. No GPU has confirmed it.
import torch
from flag_gems_loader import operator

x = torch.zeros(4)
for start, end in [(-2, None), (2, 2**63 - 1), (0, 0)]:
    src = torch.ones_like(x[start:end])
    result = operator("slice_scatter")(x, src, 0, start, end)
    assert torch.equal(result, x.slice_scatter(src, 0, start, end)), result
