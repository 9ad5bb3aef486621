"""FlagGems' operators as they ship for NVIDIA, less the launch cache and the tuner's database."""

import atexit
import os
import shutil
import tempfile
from contextlib import nullcontext
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from shipped_kernels import Package

# isort: split
import torch
import triton

# Timing a configuration needs a GPU, so all tie.
triton.runtime.Autotuner._bench = lambda *_, **__: [0.0]
os.environ["GEMS_VENDOR"] = "nvidia"
# Several operators write their kernels to files, by default in the home folder.
os.environ["FLAGGEMS_CACHE_DIR"] = generated = tempfile.mkdtemp(prefix="flag-gems-")
atexit.register(shutil.rmtree, generated, ignore_errors=True)

LAUNCH = {
    "libentry": lambda: lambda kernel: kernel,
    "libtuner": lambda configs, key, **_: triton.autotune(configs, key),
}
RUNTIME = ["common", "configloader", "error", "backend", "backend.backend_utils", "backend.device"]
UTILS = ["code_cache", "code_utils", "shape_utils", "triton_lang_extension", "triton_lang_helper"]
package = Package(
    "flag_gems",
    real=[
        *(f"flag_gems.runtime.{name}" for name in RUNTIME),
        *(f"flag_gems.utils.{name}" for name in UTILS),
        "flag_gems.ops.scatter",
    ],
    given={
        "flag_gems": {"vendor_name": "nvidia"},
        "flag_gems.config": {"use_c_extension": False},
        "flag_gems.utils.libentry": LAUNCH,
    },
)
runtime = package.load("flag_gems.runtime")
runtime.torch_device_fn = SimpleNamespace(
    device=nullcontext,
    get_device_properties=lambda _: SimpleNamespace(multi_processor_count=108),
)
shapes = package.load("flag_gems.utils.shape_utils")
# Imported first, so that it cannot later take the place of the decorator of the same name.
import_module("flag_gems.utils.libentry")
vars(import_module("flag_gems.utils")).update(
    LAUNCH, dim_compress=shapes.dim_compress, broadcastable=shapes.broadcastable
)


def operator(name: str, module: str | None = None) -> Any:
    """A function of `flag_gems.ops.<name>`, or of `flag_gems.<module>`."""
    return getattr(package.load(f"flag_gems.{module or 'ops.' + name}"), name)


def as_if_on_gpu(function: Any) -> Any:
    """For the wrappers that refuse a tensor which is not on a GPU."""
    return patch.object(torch.Tensor, "is_cuda", True)(function)


def grids_of(function: Any, *args: Any) -> list[tuple[int, ...]]:
    """The grids that a call asks for. Its kernels do not run."""
    grids = []

    def launch(kernel: Any, *values: Any, grid: Any, **named: Any) -> None:
        named.update(zip(kernel.arg_names, values, strict=False))
        grids.append(grid(named) if callable(grid) else grid)

    with patch("triton.runtime.interpreter.InterpretedFunction.run", launch):
        function(*args)
    return grids
