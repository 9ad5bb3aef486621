# Library: blosc2 4.18.0
# Request: `arange(3).slice(slice(None, None, -1))`
# Gives: RuntimeError: Error while creating the context
# Right: [2, 1, 0], as a[::-1] gives
# Kind: refusal, everyday
# Upstream: none found

import blosc2

assert blosc2.arange(3).slice(slice(None, None, -1))[...].tolist() == [2, 1, 0]
