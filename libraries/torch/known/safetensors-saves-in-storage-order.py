# Library: safetensors 0.8.0
# Request: `safetensors.numpy.save` of an array that is column-major, gappy or reversed
# Gives: the bytes as they lie from its first cell on, so a column-major matrix loads transposed
# Right: the same cells, or a refusal, as `safetensors.torch.save` gives
# Kind: acceptance, invalid
# Upstream: reported, https://github.com/safetensors/safetensors/issues/825

import numpy as np
import safetensors.numpy

array = np.asfortranarray([[1.0, 2.0], [3.0, 4.0]])
try:
    saved = safetensors.numpy.save({"t": array})
except ValueError:
    raise SystemExit(0) from None
assert np.array_equal(safetensors.numpy.load(saved)["t"], array)
