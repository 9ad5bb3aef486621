"""Serves an adapter to the tool, on descriptors of its own that no `print` can corrupt."""

from __future__ import annotations

import faulthandler
import json
import mmap
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from . import _attachments
from ._adapter import advice_on, declaration, edition_of, has, load
from ._compiled import CompiledSession
from ._session import Session
from ._wire import Batch, Operation

CONTROL_FD, SHARED_FD, BATCH_OFFSET = 3, 4, 4096


def handshake(operations: list[Operation]) -> tuple[Any, str]:
    """The adapter, and the line that describes it. With no adapter, the line says why."""
    try:
        adapter = load(sys.argv[1], sys.argv[2], sys.argv[4:])
        return adapter, json.dumps(declaration(adapter, operations), allow_nan=False)
    except SystemExit as cause:
        problem = str(cause) if isinstance(cause.code, str) else f"it exited with {cause.code}"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [
            f for f in frames if not f.filename.startswith(("<", os.path.dirname(__file__) + "/_"))
        ]
        lines = traceback.format_list(theirs) + traceback.format_exception_only(type(error), error)
        problem = "".join(lines) + advice_on(error)
    text = f"{problem.rstrip()}\n(the interpreter is {sys.executable})"
    return None, json.dumps({"error": text.encode(errors="backslashreplace").decode()})


def serve(adapter: Any, operations: list[Operation]) -> None:
    header = memoryview(mmap.mmap(SHARED_FD, BATCH_OFFSET))
    counters, progress = header[:16].cast("q"), header[16:20].cast("I")
    begins = edition_of(adapter) > 1 and has(adapter, "begin")
    while request := os.read(CONTROL_FD, 8):
        size = int.from_bytes(request, sys.byteorder)
        batch = Batch(os.pread(SHARED_FD, size, BATCH_OFFSET), operations)
        while batch.at < len(batch.words):
            program = batch.program()
            _attachments.folder = Path(program.attachments) if program.attachments else None
            session = (CompiledSession if program.calls else Session)(adapter, program)
            progress[0] = 0
            if not begins or session.begin():
                session.run(progress)
            counters[1] += os.pwrite(
                SHARED_FD, session.trace.words, BATCH_OFFSET + size + counters[1]
            )
            counters[0] += 1
        os.write(CONTROL_FD, b"\0")


def main() -> None:
    faulthandler.enable()
    for fd in (CONTROL_FD, SHARED_FD):
        os.set_inheritable(fd, False)
    operations = [Operation(*row) for row in json.loads(sys.argv[3])]
    adapter, line = handshake(operations)
    os.write(CONTROL_FD, f"{line}\n".encode())
    if adapter is not None:
        serve(adapter, operations)
