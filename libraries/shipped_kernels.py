"""Loads a few files of a package that cannot be imported whole without a GPU."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

if os.environ.get("TENSORLAWS_DEVICE", "cpu") == "cpu":
    os.environ.setdefault("TRITON_INTERPRET", "1")


class Stub(ModuleType):
    """Has every name. One that is a file beside it is that module, real or not."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if PathFinder.find_spec(f"{self.__name__}.{name}", self.__path__):
            return importlib.import_module(f"{self.__name__}.{name}")
        return MagicMock(name=f"{self.__name__}.{name}")


class Package:
    """The modules that are named run as they ship. Every other is a stub.

    `real` names the modules that those which are loaded need. `given` has the values that stubs
    must hold, by module. `absent` names other packages to stub.
    """

    def __init__(
        self,
        name: str,
        real: Sequence[str] = (),
        given: Mapping[str, Mapping[str, Any]] | None = None,
        absent: Sequence[str] = (),
    ) -> None:
        spec = importlib.util.find_spec(name)
        if spec is None or not spec.submodule_search_locations:
            raise ImportError(f"{name} is not installed")
        self.site = Path(next(iter(spec.submodule_search_locations))).parent
        self.roots, self.real, self.given = {name, *absent}, set(real), given or {}
        sys.meta_path.insert(0, self)

    def load(self, module: str) -> Any:
        self.real.add(module)
        if isinstance(sys.modules.get(module), Stub):
            del sys.modules[module]
        return importlib.import_module(module)

    def find_spec(self, name: str, _path: Any, _target: Any = None, /) -> ModuleSpec | None:
        if name.partition(".")[0] not in self.roots or name in self.real:
            return None
        loader: Any = self
        spec = ModuleSpec(name, loader, is_package=True)
        spec.submodule_search_locations = [str(self.site.joinpath(*name.split(".")))]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Stub(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self.given.get(module.__name__, {}))
