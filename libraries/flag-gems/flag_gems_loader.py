"""FlagGems' operators as they ship for NVIDIA, less the launch cache and the tuner."""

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
# Choosing among several configurations means timing them on a GPU.
runtime.get_tuned_config = lambda name: runtime.config_loader.get_tuned_config(name)[:1]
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
