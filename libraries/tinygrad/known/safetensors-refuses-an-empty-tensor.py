# Library: tinygrad 0.14.0
# Request: `safe_save` and `safe_load` of a `[0]`
# Gives: AssertionError: offset must be less than nbytes
# Right: an empty tensor
# Kind: refusal, edge
# Upstream: none found

import os
import tempfile

from tinygrad import Tensor
from tinygrad.nn.state import safe_load, safe_save

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "t.safetensors")
    safe_save({"t": Tensor([], device="PYTHON")}, path)
    assert safe_load(path)["t"].to("PYTHON").realize().shape == (0,)
