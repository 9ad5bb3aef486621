"""The tool, as a server for the items of a suite, and how it is to start pytest again."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ._tool import tool

if TYPE_CHECKING:
    import pytest

# For each option that a plugin may have: what keeps a second pytest from the first one's work.
QUIETENERS = {
    "capture": "--capture=no",
    "log_file": f"--log-file={os.devnull}",
    "report_log": f"--report-log={os.devnull}",
    "no_cov": "--no-cov",
    "numprocesses": "--numprocesses=0",
}
# These would wait for a person, or undo what the first pytest has done.
DROPPED = {"--pdb", "--trace", "--cache-clear", "--debug", "-f", "--looponfail"}


# A plugin with one of these may set the library up.
SETUP_HOOKS = ("configure", "sessionstart", "runtest_setup", "runtest_call", "pyfunc_call")


def name_of(item: pytest.Item) -> str:
    """Its name within its file. A node id depends on the arguments, and on plugins."""
    import pytest

    chain = item.listchain()
    file = max(k for k, node in enumerate(chain) if isinstance(node, pytest.File))
    return "::".join(node.name for node in chain[file + 1 :])


def parameters_of(item: pytest.Item) -> str:
    """Its function and its parameters, as they print in any process."""
    values = getattr(getattr(item, "callspec", None), "params", {})
    return name_of(item).partition("[")[0] + re.sub("0x[0-9a-f]+", "", repr(values))


def plugin_flags(config: pytest.Config) -> list[str]:
    """For the plugins that were given to `pytest.main`."""
    flags = []
    for plugin in config.invocation_params.plugins or ():
        name = plugin.__name__ if isinstance(plugin, ModuleType) else plugin
        if isinstance(name, str) and name != "__main__":
            flags += ["-p", name]
        elif any(hasattr(plugin, f"pytest_{hook}") for hook in SETUP_HOOKS):
            raise TypeError(
                f"the plugin {plugin!r} cannot reach the process where the cases run: "
                "put it in a module, or in conftest.py"
            )
    return flags


def arguments_again(config: pytest.Config, scratch: str) -> list[str]:
    given = [str(word) for word in config.invocation_params.args if word not in DROPPED]
    flags = [flag for name, flag in QUIETENERS.items() if hasattr(config.option, name)]
    if hasattr(config.option, "basetemp"):
        flags.append(f"--basetemp={scratch}")
    flags += plugin_flags(config)
    end = given.index("--") if "--" in given else len(given)
    return [*given[:end], *flags, *given[end:]]


def replay_line(item: pytest.Item) -> dict[str, str]:
    """A command that runs `item` alone, in two parts to go round the name of a case file."""
    given = item.config.invocation_params
    places = {*item.config.option.file_or_dir, "--"}
    flags = [str(word) for word in given.args if word not in places]
    search = [f"PYTHONPATH={path}"] if (path := os.environ.get("PYTHONPATH")) else []
    name = f"{item.path}::{name_of(item)}"
    return {
        "replay_before": shlex.join(["env", "-C", str(given.dir), *search, "TENSORLAWS_REPLAY="]),
        "replay_after": " " + shlex.join([sys.executable, "-m", "pytest", *flags, name]),
    }


class Server:
    """One run of the tool, started by the first item that it is asked about."""

    def __init__(self, flags: Sequence[str], environment: dict[str, str], path: list[str]) -> None:
        self.command = [str(tool()), "serve", f"--interpreter={sys.executable}", *flags]
        self.environment, self.path = environment, path
        self.process: subprocess.Popen[str] | None = None
        self.problem = ""
        self.fixture_errors = ""

    def start(self, config: pytest.Config) -> subprocess.Popen[str]:
        self.errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        settings = {k: v for k, v in os.environ.items() if k.startswith("TENSORLAWS_")}
        if sys.flags.optimize:
            settings["PYTHONOPTIMIZE"] = str(sys.flags.optimize)
        inherited = {k: v for k, v in self.environment.items() if not k.startswith("COV_CORE_")}
        return subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            cwd=config.invocation_params.dir,
            env={**inherited, **settings},
            text=True,
        )

    def stop(self) -> None:
        """At the end of its input, the tool lets the subject's fixtures clean up."""
        process, self.process = self.process, None
        if process:
            with self.scratch, self.errors:
                process.communicate()
                self.collect_fixture_errors()

    def collect_fixture_errors(self) -> None:
        file = Path(self.scratch.name, "errors")
        if file.exists():
            self.fixture_errors += f"A teardown failed where the cases ran:\n{file.read_text()}"
            file.unlink()

    def take_fixture_errors(self) -> str:
        errors, self.fixture_errors = self.fixture_errors, ""
        return errors

    def ask(self, item: pytest.Item, question: dict[str, Any]) -> Any:
        """The tool's answer. None means that it has ended, and `problem` says why."""
        if self.problem:
            return None
        process = self.process = self.process or self.start(item.config)
        assert process.stdin and process.stdout
        description = {
            "name": name_of(item),
            "parameters": parameters_of(item),
            "fixtures": getattr(item, "fixturenames", []),
            "errors_file": os.path.join(self.scratch.name, "errors"),
            "file": str(item.path),
            "arguments": arguments_again(item.config, os.path.join(self.scratch.name, "pytest")),
            "path": self.path,
        }
        request = {**question, **replay_line(item), "item": description}
        try:
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps(request), file=process.stdin, flush=True)
            if line := process.stdout.readline():
                self.collect_fixture_errors()
                return json.loads(line)
        except BaseException:
            # After a timeout, the next item must not get this one's answer.
            process.kill()
            self.stop()
            raise
        self.errors.seek(0)
        self.problem = self.errors.read() or f"tensorlaws ended with status {process.wait()}"
        self.stop()
        return None
