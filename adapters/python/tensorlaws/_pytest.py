"""The laws, and saved cases, as pytest items. The tool runs and judges them."""

from __future__ import annotations

import atexit
import contextlib
import inspect
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ._tool import tool

Test = Callable[[str], None]


def is_worker() -> bool:
    """The tool imports a test's module to reach its adapter, and needs none of its tests."""
    return "tensorlaws._worker" in sys.modules


def name_for_the_tool(adapter: type | str) -> str:
    if isinstance(adapter, str):
        return adapter
    if "<locals>" in adapter.__qualname__:
        raise TypeError(
            f"{adapter.__qualname__} must not be defined in a function: another process imports it"
        )
    module = inspect.getmodule(adapter)
    file = Path(inspect.getfile(adapter)).resolve()
    in_package = (
        module is not None and module.__package__ and file.with_name("__init__.py").exists()
    )
    return f"{adapter.__module__ if in_package else file}:{adapter.__qualname__}"


class Server:
    """One run of the tool, started by the first test, that serves all the tests of an adapter."""

    def __init__(self, adapter: type | str, flags: Sequence[str]) -> None:
        self.command = [
            str(tool()),
            "serve",
            f"--python={name_for_the_tool(adapter)}",
            f"--interpreter={sys.executable}",
            *flags,
        ]
        self.process: subprocess.Popen[str] | None = None
        self.problem = ""
        atexit.register(self.stop)

    def start(self) -> subprocess.Popen[str]:
        self.errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        return subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env=environment,
            text=True,
        )

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with self.errors, contextlib.suppress(BrokenPipeError), process:
                process.kill()

    def ask(self, request: dict[str, str]) -> Any:
        process = self.process = self.process or self.start()
        assert process.stdin and process.stdout
        try:
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps(request), file=process.stdin, flush=True)
            if line := process.stdout.readline():
                return json.loads(line)
        except BaseException:
            # After a timeout, the next test must not get this one's answer.
            self.stop()
            raise
        self.errors.seek(0)
        self.problem = self.errors.read() or f"tensorlaws ended with status {process.wait()}"
        self.stop()
        return None

    def test(self, request: dict[str, str]) -> None:
        import pytest

        __tracebackhide__ = True
        answer = None if self.problem else self.ask(request)
        if answer is None:
            pytest.fail(self.problem, pytrace=False)
        print(answer["output"], end="")
        if answer["failures"]:
            pytest.fail(answer["failures"], pytrace=False)
        if answer["skipped"] is not None:
            pytest.skip(answer["skipped"].strip())


def items(server: Server, key: str, values: Mapping[str, str]) -> Test:
    import pytest

    def test(subject: str) -> None:
        __tracebackhide__ = True
        server.test({key: subject})

    marked: Test = pytest.mark.parametrize("subject", list(values.values()), ids=list(values))(test)
    return marked


def suite(
    adapter: type | str,
    *,
    laws: str = "*",
    cases: int | None = None,
    seed: int | str | None = None,
    max_cells: int | None = None,
    known: str | os.PathLike[str] | None = None,
    save: str | os.PathLike[str] | None = None,
    dtypes: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    everyday: bool = False,
    strict: bool = False,
) -> Test:
    """A pytest item for each law. Bind it to a name that starts with `test_`.

    `adapter` is a class, or what `--python` takes. The rest are the flags of `tensorlaws check`.
    """
    if is_worker():
        return lambda _: None
    settings = {"cases": cases, "seed": seed, "max-cells": max_cells, "known": known, "save": save}
    flags = [f"--{name}={value}" for name, value in settings.items() if value is not None]
    flags += [f"--dtype={dtype}" for dtype in dtypes]
    flags += [f"--option={name}={json.dumps(value)}" for name, value in (options or {}).items()]
    flags += ["--everyday"] * everyday + ["--strict"] * strict
    listing = subprocess.run([tool(), "laws", f"--law={laws}"], capture_output=True, text=True)
    if listing.returncode != 0:
        raise ValueError(listing.stderr)
    names = [line.split()[0] for line in listing.stdout.splitlines()]
    return items(Server(adapter, flags), "law", {name: name for name in names})


def regressions(adapter: type | str, folder: str | os.PathLike[str]) -> Test:
    """A pytest item for each case file below `folder`, which passes if all its cases replay."""
    if is_worker():
        return lambda _: None
    root = Path(folder).resolve(strict=True)
    files = sorted(file for file in root.rglob("*") if file.suffix.lower() in (".json", ".jsonl"))
    return items(
        Server(adapter, []), "replay", {str(file.relative_to(root)): str(file) for file in files}
    )
