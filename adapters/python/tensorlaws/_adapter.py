"""Loads an adapter, and says what it can do. Each mistake is a `SystemExit` with its cause."""

from __future__ import annotations

import difflib
import importlib.machinery
import importlib.util
import inspect
import operator
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ._array_api import ArrayApi
from ._wire import VERSION, Operation

# The methods that are not operations, with the edition that brought each and its arguments.
QUERIES = {"dims": (1, 1), "numel": (1, 1), "values": (1, 1), "begin": (2, 2), "compile": (2, 1)}
SINGLE_READS = ("read", "read_flat", "observe")
# What to install for each module that a built-in adapter imports, where their names differ.
PACKAGES = {
    "cv2": "opencv-python-headless",
    "mlx": "'mlx[cpu]'",
    "dask": "'dask[array]'",
}
LIBRARIES = (
    "numpy torch jax onnx onnxruntime ml_dtypes blosc2 openvino tinygrad zarr tensorstore "
    "array_api_strict"
)


def has(adapter: Any, method: str) -> bool:
    """A subclass switches a method off by setting it to None."""
    return callable(getattr(adapter, method, None))


def edition_of(adapter: Any) -> int:
    declared = getattr(adapter, "edition", 1)
    return 2 if isinstance(declared, int) and declared == 2 else 1


def advice_on(error: Exception) -> str:
    module = (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else ""
    if module not in PACKAGES and module not in LIBRARIES.split():
        return ""
    package = PACKAGES.get(module, module)
    return f"Install it, as with: {shlex.quote(sys.executable)} -m pip install {package}"


def module_in(path: Path) -> ModuleType:
    if not path.is_file():
        raise SystemExit(f"there is no file {path}")
    # As when the file is run: it can import its neighbours.
    sys.path.insert(0, str(path.parent))
    loader = importlib.machinery.SourceFileLoader("tensorlaws_adapter", str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(loader.name, loader))
    module.__file__ = str(path)
    sys.modules[loader.name] = module
    loader.exec_module(module)
    return module


def module_named(name: str) -> ModuleType:
    sys.path.insert(0, os.getcwd())  # As for `python -m`.
    return importlib.import_module(name)


def load(where: str, name: str, device: list[str]) -> Any:
    """`where` is an absolute path, a module, or "array-api" for a `name` that is a module."""
    if where == "array-api":
        make: Any = type(name, (ArrayApi,), {"xp": module_named(name)})
    else:
        module = module_in(Path(where)) if os.path.isabs(where) else module_named(where)
        try:
            make = operator.attrgetter(name)(module)
        except AttributeError:
            raise SystemExit(f"{where} has no class {name}") from None
    return make(device=device[0]) if device else make()


def check_arguments(adapter: Any, name: str, count: int) -> None:
    try:
        inspect.signature(getattr(adapter, name)).bind(*range(count))
    except TypeError as error:
        owner = type(adapter).__name__
        raise SystemExit(f"{owner}.{name} must take {count} arguments: {error}") from None
    except ValueError:
        pass  # A function written in C may have no signature.


def misspellings(adapter: Any, known: list[str]) -> Iterator[str]:
    """A note for each method whose name is nearly that of one which the adapter lacks."""
    lacking = {name.replace("_", ""): name for name in known if not has(adapter, name)}
    for name in dir(type(adapter)):
        if name.startswith("_") or name in known or not callable(getattr(type(adapter), name)):
            continue
        for near in difflib.get_close_matches(name.lower().replace("_", ""), lacking, 1, 0.8):
            yield f"The adapter's {name} is not checked. Is it meant to be {lacking[near]}?"


def declaration(adapter: Any, operations: list[Operation]) -> dict[str, Any]:
    edition = edition_of(adapter)
    cells = "values" if edition > 1 and not has(adapter, "read") else "read"
    for name in ("from_values", "dims", cells):
        if not has(adapter, name):
            raise SystemExit(
                f"{type(adapter).__name__} has no method {name}; "
                "it needs from_values, dims and read, or with `edition = 2` values in place of read"
            )
    methods = {op.name: (op.edition, op.arguments) for op in operations if op.name != "inspect"}
    known = methods | QUERIES
    named = {name: facts for name, facts in known.items() if has(adapter, name)}
    passed_over = {name: since for name, (since, _) in named.items() if since > edition}
    if edition > 1:
        for name, (_, count) in named.items():
            check_arguments(adapter, name, count)

    compiles = edition > 1 and "compile" in named
    unsent = {*passed_over, *(SINGLE_READS if compiles else ())}

    profile = getattr(adapter, "profile", {})
    profile = profile() if callable(profile) else profile
    if "begin" in passed_over and isinstance(profile, dict) and {"dtypes", "options"} & {*profile}:
        raise SystemExit("its begin would never get the types and options; declare: edition = 2")
    return {
        "wire": VERSION,
        "profile": profile,
        "operations": [
            "inspect",
            *(name for name in methods if name in named and name not in unsent),
        ],
        "slow_to_start": True,
        "language": "python",
        "compiles": compiles,
        "notes": [
            f"The adapter's {name} is not checked. "
            f"If it is that operation, declare: edition = {since}"
            for name, since in passed_over.items()
        ]
        + list(misspellings(adapter, [*known, "inspect", "profile"])),
    }
