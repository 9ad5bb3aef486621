"""A kernel check as a pytest test. The tool draws, judges, shrinks and reports."""

from __future__ import annotations

import functools
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .. import _pytest as suites
from .._pytest_server import Server, name_of

if TYPE_CHECKING:
    import pytest


@dataclass(frozen=True)
class Body:
    """What the process where the cases run is to serve."""

    function: Callable[[Any], object]
    arrays: str | ModuleType
    dtypes: Sequence[str]
    device: str | None
    values: dict[str, bool]


def full_name(item: pytest.Item) -> str:
    return f"{item.path.name}::{name_of(item)}"


def question_for(item: pytest.Item) -> dict[str, Any]:
    """A replay must be able to tell a test that is not in this run from one that is gone."""
    options, items = item.config.option, item.session.items
    functions = [getattr(one, "function", None) for one in items]
    is_filtered = (
        options.keyword
        or options.markexpr
        or options.deselect
        or any("::" in place for place in item.config.args)
    )
    return {
        "kernel": full_name(item),
        "kernel_tests": [full_name(one) for one in items],
        "whole_files": [] if is_filtered else [item.path.name],
        "has_suites": any(hasattr(function, "replays_programs") for function in functions),
    }


def kernel(
    function: Callable[..., object] | None = None,
    /,
    *,
    arrays: str | ModuleType = "numpy",
    dtypes: Sequence[str] = ("f32",),
    device: str | None = None,
    cases: int | None = None,
    time: float | str | None = None,
    known: suites.Folder | Sequence[suites.Folder] | None = None,
    nans: bool = True,
    negative_zero: bool = True,
    subnormals: bool = True,
) -> Any:
    """Makes a test of a function whose first parameter is a `KernelCase`.

    Its other parameters are fixtures, as usual. `arrays` is a module with `from_dlpack`, or its
    name. One of `dtypes` is drawn for each case. `time` takes the place of a count of `cases`.
    """
    if isinstance(dtypes, str):
        raise TypeError(f"dtypes is a list of names, such as [{dtypes!r}]")
    values = {"nans": nans, "negative_zero": negative_zero, "subnormals": subnormals}
    # As they are before any fixture has run: the process of the cases runs those for itself.
    environment, path = dict(os.environ), [os.path.abspath(entry) for entry in sys.path]
    flags = suites.flags_for(cases=cases, time=time)
    folders = [known] if isinstance(known, str | os.PathLike) else known or []
    flags += [f"--known={one if one == 'none' else Path(one).absolute()}" for one in folders]

    def decorate(body: Callable[..., object]) -> Callable[..., None]:
        signature = inspect.signature(body)
        names = [name for name in signature.parameters if name not in ("self", "cls")]
        if not names:
            raise TypeError(f"{body.__name__} needs a first parameter for the case, such as k")
        if inspect.iscoroutinefunction(body) or inspect.isgeneratorfunction(body):
            raise TypeError(f"{body.__name__} must be a plain function")

        @functools.wraps(body)
        def test(*own: object, request: pytest.FixtureRequest, **fixtures: object) -> None:
            __tracebackhide__ = True
            if "request" in names:
                fixtures["request"] = request
            is_torch = getattr(arrays, "__name__", arrays) == "torch"
            named = device or (os.environ.get("TENSORLAWS_DEVICE") if is_torch else None)
            where = None if named == "cpu" else named or None
            if suites.serve_here:
                run = Body(lambda k: body(*own, k, **fixtures), arrays, dtypes, where, values)
                return suites.serve_here(run, request)
            defaults = {} if where else {"TRITON_INTERPRET": "1"}
            server = Server(
                ["--python=tensorlaws:kernel", *flags, *suites.flags_for(device=where)],
                defaults | environment,
                path,
            )
            try:
                answer = server.ask(request.node, question_for(request.node))
            finally:
                server.stop()
            suites.conclude(server, answer)

        kept = [p for p in signature.parameters.values() if p.name not in (names[0], "request")]
        request = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY)
        parameters = sorted([*kept, request], key=lambda parameter: parameter.kind)
        vars(test)["__signature__"] = signature.replace(parameters=parameters)
        return test

    return decorate(function) if function else decorate
