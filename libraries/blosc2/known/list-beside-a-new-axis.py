# Library: blosc2 4.1.2
# Request: `a[[0], None]`
# Gives: AttributeError: 'tuple' object has no attribute 'as_subindex'
# Right: the shape [1, 1]
# Kind: refusal, everyday
# Upstream: mended by 4.18.0

import blosc2

assert blosc2.arange(2)[[0], None].shape == (1, 1)
