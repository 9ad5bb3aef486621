"""Loads an adapter, and says what it can do. Each mistake is a `SystemExit` with its cause."""

from __future__ import annotations

import difflib
import importlib.machinery
import importlib.util
import inspect
import operator
import os
import re
import shlex
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from . import libraries
from ._array_api import ArrayApi
from ._marks import is_stand_in
from ._tool import folder_of_library
from ._wire import LAYOUT, VERSION, Operation

# The methods that are not operations, with the number of their arguments.
QUERIES = {"dims": 1, "numel": 1, "values": 1, "dtype_of": 1, "begin": 2, "compile": 1}
SINGLE_READS = ("read", "read_flat", "observe")
WRITES = ("write", "assign")
# A class that switches off all of these has no use for that method of its base either.
KIN = {"pick": ("subscript",), "put_copy": ("replace",), "put": WRITES}


def has(adapter: Any, method: str) -> bool:
    """A subclass switches a method off by setting it to None."""
    return callable(getattr(adapter, method, None))


def is_disowned(adapter: Any, method: str, kin: tuple[str, ...]) -> bool:
    """Whether `method` comes from a class that has some of `kin`, where the adapter has none."""
    owner = next((base for base in type(adapter).__mro__ if method in vars(base)), None)
    return any(has(owner, name) for name in kin) and not any(has(adapter, name) for name in kin)


def takes_a_destination(adapter: Any, operation: Operation) -> bool:
    try:
        parameters = inspect.signature(getattr(adapter, operation.name)).parameters
    except ValueError:
        return False
    is_last = list(parameters)[operation.arguments :][-1:] == ["out"]
    can_copy = operation.role == LAYOUT and operation.name != "split"
    return is_last and can_copy and not is_disowned(adapter, operation.name, WRITES)


def advice_on(error: Exception, where: str) -> str:
    """What to install, if a built-in adapter or a library of the array API is missing."""
    if not isinstance(error, ModuleNotFoundError):
        return ""
    frames = traceback.walk_tb(error.__traceback__)
    modules = [frame.f_globals.get("__name__", "").rpartition(".") for frame, _ in frames]
    built_in = [name for package, _, name in modules if package == libraries.__name__]
    if not built_in and where != "array-api":
        return ""
    pins = [folder_of_library(name) / "requirements.txt" for name in built_in[-1:]]
    text = "".join(file.read_text() for file in pins if file.exists())
    wanted = re.findall(r"^(\S+)==", text, re.MULTILINE)
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        *(wanted or [str(error.name).partition(".")[0]]),
    ]
    return f"Install it, as with: {shlex.join(command)}"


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
    if not name.startswith(libraries.__name__):
        sys.path.insert(0, os.getcwd())  # As for `python -m`.
    return importlib.import_module(name)


def class_named(where: str, name: str) -> Any:
    """`where` is an absolute path, a module, or "array-api" for a `name` that is a module."""
    if where == "array-api":
        return type(name, (ArrayApi,), {"xp": module_named(name)})
    module = module_in(Path(where)) if os.path.isabs(where) else module_named(where)
    try:
        return operator.attrgetter(name)(module)
    except AttributeError:
        raise SystemExit(f"{where} has no class {name}") from None


def made(make: Any, device: str | None) -> Any:
    if device is None:
        return make()
    try:
        inspect.signature(make).bind(device=device)
    except TypeError:
        raise SystemExit("the adapter takes no device: give it __init__(self, device)") from None
    return make(device=device)


def check_arguments(adapter: Any, name: str, count: int) -> None:
    try:
        inspect.signature(getattr(adapter, name)).bind(*range(count))
    except TypeError as error:
        owner = type(adapter).__name__
        raise SystemExit(f"{owner}.{name} must take {count} arguments: {error}") from None
    except ValueError:
        pass  # A function written in C may have no signature.


def stem(name: str) -> str:
    """What is left without case, underscores and a plural."""
    return re.sub("e?s$|e$", "", name.lower().replace("_", ""))


def other_names(adapter: Any, known: list[str]) -> list[str]:
    """The public names that are none of ours: of methods, and of what may be meant as a profile."""
    return [
        name
        for name in dir(adapter)
        if not name.startswith("_")
        and name not in known
        and (
            stem(name) == stem("profile")
            or inspect.isroutine(member := inspect.getattr_static(adapter, name, None))
            or callable(member)
        )
    ]


def refuse_misspellings(adapter: Any, known: list[str]) -> None:
    ours = {stem(name): name for name in known}
    lines = [
        f"{type(adapter).__name__}.{name} would never be used. "
        f"Name it {ours[stem(name)]}, or _{name} if it is a helper."
        for name in other_names(adapter, known)
        if stem(name) in ours
    ]
    if lines:
        raise SystemExit("\n".join(lines))


def near_misses(adapter: Any, known: list[str]) -> Iterator[str]:
    """A note for each method whose name is nearly that of one which the adapter lacks."""
    lacking = {name.replace("_", ""): name for name in known if not hasattr(adapter, name)}
    for name in other_names(adapter, known):
        for near in difflib.get_close_matches(name.lower().replace("_", ""), lacking, 1, 0.8):
            yield f"The adapter's {name} is not checked. Is it meant to be {lacking[near]}?"


def declaration(adapter: Any, operations: list[Operation]) -> dict[str, Any]:
    notes = adapter._fit_to_library() if isinstance(adapter, ArrayApi) else []
    methods = {op.name: op.arguments for op in operations if op.name != "inspect"}
    is_onnx = hasattr(adapter, "_is_unoptimised")
    queries = QUERIES | ({"optimise": 1} if is_onnx else {})
    known = [*methods, *queries, "profile"]
    refuse_misspellings(adapter, known)
    for name in ("from_values", "dims", "read" if has(adapter, "read") else "values"):
        if not has(adapter, name):
            raise SystemExit(
                f"{type(adapter).__name__} has no method {name}; "
                "it needs from_values, dims, and values or read"
            )
    for name, count in (methods | queries).items():
        if has(adapter, name):
            check_arguments(adapter, name, count)

    compiles = has(adapter, "compile")
    sent = [n for n in methods if has(adapter, n) and not (compiles and n in SINGLE_READS)]
    sent = [name for name in sent if not is_disowned(adapter, name, KIN.get(name, ()))]
    profile = getattr(adapter, "profile", {})
    free = getattr(adapter, "device_memory", None)
    return {
        "wire": VERSION,
        "profile": profile() if callable(profile) else profile,
        "operations": ["inspect", *sent],
        "stand_ins": [name for name in sent if is_stand_in(getattr(adapter, name))],
        "destinations": [
            op.name for op in operations if op.name in sent and takes_a_destination(adapter, op)
        ],
        "slow_to_start": True,
        "language": "python",
        "device_memory": free if isinstance(free, int) else None,
        "compiles": compiles,
        "optimises": is_onnx and has(adapter, "optimise"),
        "findings": str(libraries.findings_of(type(adapter)) or ""),
        "notes": [*notes, *near_misses(adapter, known)],
    }
