"""The subject's process under pytest. It is pytest too, so all that sets up a test reaches it."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, NoReturn

import pytest
from _pytest.runner import runtestprotocol

from . import _pytest as suites
from ._worker import Worker, send_problem


class Child:
    """A plugin that runs only the items which the tool asks for, and reports to nobody else."""

    def __init__(self, worker: Worker, item: dict[str, Any]) -> None:
        self.worker = worker
        self.wanted: dict[str, Any] | None = item
        self.items: dict[str, pytest.Item] = {}
        self.has_served = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        assert self.wanted
        session.config.args = [self.wanted["file"]]
        session.config.option.pyargs = False

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.items[item.nodeid] = item

    def serve(self, adapter: type | str, request: pytest.FixtureRequest) -> None:
        """The body of an item."""
        self.has_served = True
        self.wanted = None
        if not isinstance(adapter, str):
            self.worker.make = adapter
        # An adapter must not keep what a fixture of the item before gave it.
        if set(request.fixturenames) - {"request", "subject"}:
            self.worker.adapter = None
        if self.worker.declare() and (item := self.worker.serve()):
            self.wanted = json.loads(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        while self.wanted:
            name = self.wanted["name"]
            if name not in self.items:
                self.give_up(session, f"pytest did not collect {name} again in a new process")
            self.has_served = False
            # With the parent as what comes next, only the item's own fixtures are torn down.
            parent: Any = self.items[name].parent
            reports = runtestprotocol(self.items[name], log=False, nextitem=parent)
            if not self.has_served:
                causes = "\n".join(report.longreprtext for report in reports)
                self.give_up(session, f"{name} did not run in a new process:\n{causes}")
        self.end(session)

    def give_up(self, session: pytest.Session, problem: str) -> NoReturn:
        terminal = session.config.pluginmanager.get_plugin("terminalreporter")
        errors = terminal.stats.get("error", []) if terminal else []
        send_problem("\n".join([problem, *(report.longreprtext for report in errors)]))
        self.end(session)

    def end(self, session: pytest.Session) -> NoReturn:
        """Before the end of the session, where plugins would write over the parent's reports."""
        try:
            session._setupstate.teardown_exact(None)
            session.config.hook.pytest_unconfigure(config=session.config)
        finally:
            os._exit(0)


def run_under_pytest(worker: Worker, description: str) -> None:
    item = json.loads(description)
    sys.path[:] = item["path"]
    sys.argv = ["pytest", *item["arguments"]]
    child = Child(worker, item)
    suites.serve_here = child.serve
    pytest.main(item["arguments"], plugins=[child])
