"""The subject's process under pytest. It is pytest too, so all that sets up a test reaches it."""

from __future__ import annotations

import json
import sys
import traceback
from typing import Any, NoReturn

import pytest
from _pytest.runner import runtestprotocol

from . import _pytest as suites
from ._child import Child, send_problem
from ._kernel import Body
from ._pytest_server import name_of, parameters_of


class Plugin:
    """A plugin that runs only the items which the tool asks for, and reports to nobody else."""

    def __init__(self, child: Child, item: dict[str, Any]) -> None:
        self.child = child
        self.wanted: dict[str, Any] | None = item
        self.items: dict[str, pytest.Item] = {}
        self.has_served = False
        self.is_dismissed = False
        self.errors_file = item["errors_file"]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        assert self.wanted
        session.config.args = [self.wanted["file"]]
        session.config.option.pyargs = False

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items[name_of(item)] = item

    def serve(self, adapter: type | str | Body, request: pytest.FixtureRequest) -> None:
        """The body of an item."""
        assert self.wanted
        self.has_served = True
        if missing := set(self.wanted["fixtures"]) - set(request.fixturenames):
            send_problem(f"a new pytest lacks these fixtures: {', '.join(sorted(missing))}")
            self.is_dismissed = True
            return
        if isinstance(adapter, Body):
            return self.serve_body(adapter)
        if not isinstance(adapter, str):
            self.child.make = adapter
        # An adapter must not keep what a fixture of the item before gave it.
        if set(request.fixturenames) - {"request", "subject"}:
            self.child.adapter = None
        self.is_dismissed = not (self.child.declare() and self.child.serve())

    def serve_body(self, body: Body) -> None:
        self.is_dismissed = True
        try:
            from ._kernel.serving import BodyServer

            server = BodyServer(body)
        except Exception as error:
            send_problem(f"{type(error).__name__}: {error}")
        else:
            server.serve()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        while self.wanted and not self.is_dismissed:
            name = self.wanted["name"]
            # Parameters that come from a set have another order, and so other names, here.
            alike = [
                other
                for other, item in self.items.items()
                if parameters_of(item) == self.wanted["parameters"]
            ]
            name = alike[0] if alike and name not in alike else name
            if name not in self.items:
                self.give_up(session, f"pytest did not collect {name} again in a new process")
            self.has_served = False
            # With the parent as what comes next, only the item's own fixtures are torn down.
            parent: Any = self.items[name].parent
            reports = runtestprotocol(self.items[name], log=False, nextitem=parent)
            if not self.has_served:
                causes = "\n".join(report.longreprtext for report in reports)
                self.give_up(session, f"{name} did not run in a new process:\n{causes}")
            for report in reports:
                if report.failed:
                    self.note_error(report.longreprtext)
            if not self.is_dismissed:
                self.child.declare_again()
                self.wanted = json.loads(self.child.serve() or "null")
        self.end(session)

    def note_error(self, text: str) -> None:
        """A fixture's check of the library can fail only here, where the library has run."""
        with open(self.errors_file, "a", errors="backslashreplace") as file:
            print(text, file=file)

    def give_up(self, session: pytest.Session, problem: str) -> NoReturn:
        terminal = session.config.pluginmanager.get_plugin("terminalreporter")
        errors = terminal.stats.get("error", []) if terminal else []
        send_problem("\n".join([problem, *(report.longreprtext for report in errors)]))
        self.end(session)

    def end(self, session: pytest.Session) -> NoReturn:
        """Only a conftest hears of the end: other plugins would write over the parent's reports."""
        try:
            session._setupstate.teardown_exact(None)
            plugins = session.config.pluginmanager
            others = [
                plugin
                for plugin in plugins.get_plugins()
                if not getattr(plugin, "__name__", "").endswith("conftest")
            ]
            finish = plugins.subset_hook_caller("pytest_sessionfinish", others)
            finish(session=session, exitstatus=pytest.ExitCode.OK)
            session.config.hook.pytest_unconfigure(config=session.config)
        except BaseException:
            self.note_error(traceback.format_exc())
        self.child.end()


def run_under_pytest(child: Child, description: str) -> None:
    item = json.loads(description)
    sys.path[:] = item["path"]
    sys.argv = ["pytest", *item["arguments"]]
    plugin = Plugin(child, item)
    suites.serve_here = plugin.serve
    pytest.main(item["arguments"], plugins=[plugin])
