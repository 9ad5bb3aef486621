"""Serves an adapter to the tool, on descriptors of its own that no `print` can corrupt."""

from __future__ import annotations

import atexit
import faulthandler
import json
import mmap
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from . import _attachments
from ._adapter import advice_on, class_named, declaration, has, made
from ._compiled import CompiledSession
from ._session import Session
from ._wire import Batch, Operation

CONTROL_FD, SHARED_FD, BATCH_OFFSET = 3, 4, 4096


def send_problem(problem: str) -> None:
    """In place of a declaration."""
    text = f"{problem.rstrip()}\n(the interpreter is {sys.executable})"
    line = json.dumps({"error": text.encode(errors="backslashreplace").decode()})
    os.write(CONTROL_FD, f"{line}\n".encode())


class Child:
    """Takes the arguments of `_start.py`."""

    def __init__(self, where: str, name: str, operations: str, device: str | None = None) -> None:
        self.where, self.name, self.device = where, name, device
        self.operations = [Operation(*row) for row in json.loads(operations)]
        self.make: Callable[..., Any] | None = None
        self.adapter: Any = None
        self.declared = b""

    def declare(self) -> bool:
        """Makes the adapter if there is none, and describes it. Says whether that went well."""
        try:
            if self.adapter is None:
                self.make = self.make or class_named(self.where, self.name)
                self.adapter = made(self.make, self.device)
            line = json.dumps(declaration(self.adapter, self.operations), allow_nan=False)
        except SystemExit as cause:
            send_problem(
                str(cause) if isinstance(cause.code, str) else f"it exited with {cause.code}"
            )
        except Exception as error:
            ours = ("<", os.path.dirname(__file__) + "/_")
            frames = traceback.extract_tb(error.__traceback__)
            lines = traceback.format_list([f for f in frames if not f.filename.startswith(ours)])
            lines += traceback.format_exception_only(type(error), error)
            send_problem("".join(lines) + advice_on(error, self.where))
        else:
            self.declared = f"{line}\n".encode()
            self.declare_again()
            return True
        return False

    def declare_again(self) -> None:
        os.write(CONTROL_FD, self.declared)

    def end(self) -> NoReturn:
        """Cleans up as Python would, but waits for no thread that the library has left."""
        try:
            self.adapter = None
            atexit._run_exitfuncs()
        finally:
            os._exit(0)

    def serve(self) -> str | None:
        """Runs batches until there are no more. Gives the next pytest item, if there is one."""
        header = memoryview(mmap.mmap(SHARED_FD, BATCH_OFFSET))
        counters, progress = header[:16].cast("q"), header[16:20].cast("I")
        begins = has(self.adapter, "begin")
        while size := int.from_bytes(os.read(CONTROL_FD, 8), sys.byteorder, signed=True):
            data = os.pread(SHARED_FD, abs(size), BATCH_OFFSET)
            if size < 0:
                return data.decode()
            batch = Batch(data, self.operations)
            while batch.at < len(batch.words):
                program = batch.program()
                _attachments.folder = Path(program.attachments) if program.attachments else None
                session = (CompiledSession if program.calls else Session)(self.adapter, program)
                progress[0] = 0
                if not begins or session.begin():
                    if program.attachments:
                        from ._scripts import attach_script

                        attach_script(self.adapter, program, self.device)
                    session.run(progress)
                counters[1] += os.pwrite(
                    SHARED_FD, session.trace.encoded(), BATCH_OFFSET + size + counters[1]
                )
                counters[0] += 1
            os.write(CONTROL_FD, b"\0")
        return None


def main() -> None:
    faulthandler.enable()
    for fd in (CONTROL_FD, SHARED_FD):
        os.set_inheritable(fd, False)
    child = Child(*sys.argv[1:])
    if item := os.environ.pop("TENSORLAWS_ITEM", None):
        from ._pytest_child import run_under_pytest

        run_under_pytest(child, item)
    elif child.declare():
        child.serve()
    child.end()
