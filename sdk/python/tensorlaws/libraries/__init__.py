"""The built-in adapters, to extend: `class Mine(tensorlaws.libraries.onnxruntime.Adapter)`."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from .._tool import folder_of_library


class _Finder:
    """A file cannot have its library's name, or it would hide that library."""

    @staticmethod
    def find_spec(module: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, name = module.rpartition(".")
        file = folder_of_library(name) / f"{name}_adapter.py"
        is_ours = package == __name__ and file.is_file()
        return importlib.util.spec_from_file_location(module, file) if is_ours else None


sys.meta_path.append(_Finder)


def __getattr__(name: str) -> Any:
    if _Finder.find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"tensorlaws has no adapter named {name!r}")
    return importlib.import_module(f"{__name__}.{name}")


def findings_of(adapter: type | str) -> Path | None:
    """The folder of findings for the built-in adapter that a class extends, or that has a name."""
    if isinstance(adapter, str):
        names = [adapter] if adapter.replace("-", "").isalnum() else []
    else:
        modules = (base.__module__.rpartition(".") for base in adapter.__mro__)
        names = [name for package, _, name in modules if package == __name__]
    folder = folder_of_library(names[0]) / "known" if names else None
    return folder if folder and folder.is_dir() else None
