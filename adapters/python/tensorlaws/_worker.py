"""Runs programs on a Python adapter for the tensorlaws tool.

The tool starts this as `tensorlaws_worker.py FILE CLASS OPERATIONS [DEVICE]`. The exchange is
private, and is described in runner/isolation/wire.hpp. It has descriptors of its own, so nothing
that an adapter prints can corrupt it.
"""

from __future__ import annotations

import contextlib
import difflib
import faulthandler
import importlib.machinery
import importlib.util
import inspect
import itertools
import json
import mmap
import operator
import os
import resource
import sys
import traceback
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

CONTROL_FD, SHARED_FD, BATCH_OFFSET = 3, 4, 4096
SOURCE, LAYOUT, LOOK, CHANGE = range(4)
NUMBER, NONE, LIST, CELLS, TENSOR, PAIR, TENSORS, MASK, ITEMS, TEXT, PIECE = range(11)
INTEGER_ITEM, SLICE_ITEM, LIST_ITEM, MASK_ITEM, NEW_AXIS_ITEM = range(5)
DONE, REFUSED, UNSUPPORTED, OUT_OF_MEMORY, MISBEHAVED, UNUSABLE = range(6)
ABSENT = -1
WIRE_VERSION = 4
LONGEST_MESSAGE = 1 << 16
REAL_FILE = os.path.realpath(__file__)
QUERIES = ("dims", "numel", "values")


class Operation(NamedTuple):
    name: str
    role: int
    edition: int
    arguments: int


class Slot(NamedTuple):
    number: int


class Slots(NamedTuple):
    """The tensors that go in one list with the first."""

    numbers: list[int]


class Piece(NamedTuple):
    """Which of the results is kept."""

    number: int


class Step(NamedTuple):
    name: str
    role: int
    source: int
    target: int
    reads_cells: bool
    invalid: bool
    allowance: int
    dims: list[int]
    arguments: list[Any]


class WrongResultError(Exception):
    """An adapter's method returned the wrong kind of thing."""


class Batch:
    """Decodes the programs that the tool sent."""

    def __init__(self, data: bytes, operations: list[Operation]) -> None:
        self.words = memoryview(data).cast("q")
        self.at = 0
        self.operations = operations
        self.packed(1)  # The profile, which an adapter has for itself.

    def take(self, count: int) -> list[int]:
        self.at += count
        return self.words[self.at - count : self.at].tolist()

    def word(self) -> int:
        self.at += 1
        return self.words[self.at - 1]

    def packed(self, item_size: int) -> memoryview:
        size = self.word() * item_size
        start = self.at
        self.at += (size + 7) // 8
        return self.words.cast("B")[start * 8 : start * 8 + size]

    def mask(self) -> list[Any]:
        return self.packed(1).cast("?").tolist()

    def item(self) -> Any:
        kind = self.word()
        if kind == INTEGER_ITEM:
            return self.word()
        if kind == SLICE_ITEM:
            has_start, start, has_stop, stop, step = self.take(5)
            return slice(start if has_start else None, stop if has_stop else None, step)
        if kind == LIST_ITEM:
            return self.take(self.word())
        return self.mask() if kind == MASK_ITEM else None if kind == NEW_AXIS_ITEM else ...

    def arguments(self) -> list[Any]:
        arguments: list[Any] = []
        for _ in range(self.word()):
            tag = self.word()
            if tag == LIST:
                arguments.append(self.take(self.word()))
            elif tag == CELLS:
                arguments.append(array("I"))
                arguments[-1].frombytes(self.packed(4))
            elif tag == PAIR:
                arguments += self.take(2)
            elif tag == TENSORS:
                arguments.append(Slots(self.packed(4).cast("I").tolist()))
            elif tag == MASK:
                arguments.append(self.mask())
            elif tag == ITEMS:
                arguments.append(tuple(self.item() for _ in range(self.word())))
            elif tag == TEXT:
                arguments.append(str(self.packed(1), "ascii"))
            elif tag == PIECE:
                arguments.append(Piece(self.word()))
            else:
                word = self.word()
                arguments.append(word if tag == NUMBER else None if tag == NONE else Slot(word))
        return arguments

    def program(self) -> list[Step]:
        steps = []
        for _ in range(self.word()):
            index, source, target, reads_cells, refusal, allowance, rank = self.take(7)
            name, role, *_ = self.operations[index]
            dims = self.take(rank)
            steps.append(
                Step(
                    name,
                    role,
                    source,
                    target,
                    reads_cells != 0,
                    refusal != 0,
                    allowance,
                    dims,
                    self.arguments(),
                )
            )
        return steps


def integer(result: Any, method: str, low: int, high: int) -> int:
    try:
        number = operator.index(result)
    except TypeError:
        raise WrongResultError(f"{method} gave a {type(result).__name__}, not an int") from None
    if not low <= number < high:
        raise WrongResultError(f"{method} gave {number}, which is not from {low} to {high - 1}")
    return number


def bits(result: Any, method: str) -> int:
    return integer(result, method, 0, 2**32)


def int64(result: Any, method: str) -> int:
    return integer(result, method, -(2**63), 2**63)


def has(adapter: Any, method: str) -> bool:
    """A subclass switches a method off by setting it to None."""
    return callable(getattr(adapter, method, None))


def append_packed(words: array[int], count: int, data: bytes) -> None:
    words.append(count)
    words.frombytes(data + bytes(-len(data) % 8))


@contextlib.contextmanager
def allocation_cap(allowance: int) -> Iterator[None]:
    """Inside it, this process can map only so many more bytes."""
    with open("/proc/self/statm", "rb") as statm:
        cap = int(statm.read().split()[5]) * mmap.PAGESIZE + allowance
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    unlimited = soft == resource.RLIM_INFINITY
    resource.setrlimit(resource.RLIMIT_DATA, (cap if unlimited else min(soft, cap), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


class Session:
    """The tensors of one program, and its trace."""

    def __init__(self, adapter: Any) -> None:
        self.adapter = adapter
        self.tensors: dict[int, Any] = {}
        self.trace = array("q", [0])

    def cells(self, tensor: Any, dims: list[int]) -> bytes:
        if not has(self.adapter, "values"):
            coordinates = () if 0 in dims else itertools.product(*map(range, dims))
            read = self.adapter.read
            return array(
                "I", [bits(read(tensor, list(at)), "read") for at in coordinates]
            ).tobytes()
        result = self.adapter.values(tensor)
        try:
            view = memoryview(result)
        except TypeError:
            raise WrongResultError(f"values gave a {type(result).__name__}, not a buffer") from None
        if view.itemsize not in (1, 4) or view.nbytes % 4 != 0:
            raise WrongResultError("values gave a buffer that is not of 32-bit words")
        return view.tobytes()

    def make(self, name: str, tensor: Any, arguments: list[Any]) -> Any:
        method = getattr(self.adapter, name)
        if arguments and type(arguments[0]) is Slots:
            return method(
                [tensor, *(self.tensors[n] for n in arguments[0].numbers)], *arguments[1:]
            )
        if not arguments or type(arguments[-1]) is not Piece:
            return method(tensor, *arguments)
        axis, sizes, kept = arguments
        count = len(sizes)
        pieces = list(method(tensor, axis, sizes))
        if len(pieces) != count or count == 0:
            raise WrongResultError(f"it gave {len(pieces)} pieces for {count} sizes")
        return pieces[kept.number]

    def perform(self, step: Step) -> bool:
        """Adds the step's observation, and says whether the step went as forecast."""
        adapter, name = self.adapter, step.name
        arguments = [self.tensors[a.number] if type(a) is Slot else a for a in step.arguments]
        tensor = None if step.role == SOURCE else self.tensors[step.source]
        if step.role == SOURCE:
            tensor = self.tensors[step.target] = getattr(adapter, name)(*arguments)
        elif step.role == LAYOUT:
            tensor = self.tensors[step.target] = self.make(name, tensor, arguments)
        elif step.role == CHANGE:
            getattr(adapter, name)(tensor, *arguments)
        elif name != "inspect":
            result = getattr(adapter, name)(tensor, *arguments)
            nothing = step.invalid or (result is None and name == "observe")
            self.trace.extend(
                (DONE, 0, 0, 0, ABSENT if nothing else bits(result, name), ABSENT, ABSENT, 0)
            )
            return not step.invalid

        dims = [int64(extent, "dims") for extent in adapter.dims(tensor)]
        as_forecast = dims == step.dims and not step.invalid
        counts = as_forecast and has(adapter, "numel")
        numel = int64(adapter.numel(tensor), "numel") if counts else 0
        cells = self.cells(tensor, dims) if as_forecast and step.reads_cells else None
        self.trace.extend((DONE, 0, counts, numel, ABSENT, len(dims), *dims))
        append_packed(self.trace, ABSENT if cells is None else len(cells) // 4, cells or b"")
        self.trace.append(0)
        return as_forecast

    def record(self, error: Exception, step: Step) -> int:
        """Adds the observation for a step that raised, and gives its outcome."""
        outcome, message = REFUSED, f"{type(error).__name__}: {error}"
        if isinstance(error, NotImplementedError):
            outcome, message = UNSUPPORTED, str(error)
        elif isinstance(error, ImportError):
            outcome = UNUSABLE
        elif isinstance(error, MemoryError):
            outcome = OUT_OF_MEMORY
        elif isinstance(error, WrongResultError):
            outcome, message = MISBEHAVED, str(error)
        elif not step.invalid:
            # A mistake in the adapter looks like any other refusal, so say where it was raised.
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            message = f"{Path(frame.f_code.co_filename).name}:{line}: {message}"
        code = getattr(error, "code", 0)
        code = code if isinstance(code, int) and 0 <= code < 2**31 else 0
        self.trace.extend((outcome, code, 0, 0, ABSENT, ABSENT, ABSENT))
        # Only a failure's message is read, and most refusals are right.
        text = message[: 500 if step.invalid else LONGEST_MESSAGE].encode(errors="backslashreplace")
        append_packed(self.trace, len(text), text)
        return outcome

    def run(self, steps: list[Step], progress: memoryview) -> array[int]:
        for number, step in enumerate(steps):
            progress[0] = number
            self.trace[0] += 1
            try:
                if step.allowance:
                    with allocation_cap(step.allowance):
                        goes_on = self.perform(step)
                else:
                    goes_on = self.perform(step)
            except Exception as error:
                goes_on = self.record(error, step) in (REFUSED, OUT_OF_MEMORY) and step.invalid
            if not goes_on:
                break
        self.tensors.clear()
        return self.trace


def load(path: Path, class_name: str, device: list[str]) -> Any:
    if not path.is_file():
        raise SystemExit(f"there is no file {path}")
    # As when the file is run: it can import its neighbours.
    sys.path[:] = [str(path.parent), *(p for p in sys.path if p != os.path.dirname(REAL_FILE))]
    loader = importlib.machinery.SourceFileLoader("tensorlaws_adapter", str(path))
    module = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(loader.name, loader))
    module.__file__ = str(path)
    sys.modules[loader.name] = module
    loader.exec_module(module)
    if not hasattr(module, class_name):
        raise SystemExit(f"{path} has no class {class_name}")
    make = getattr(module, class_name)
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
    declared = getattr(adapter, "edition", 1)
    edition = 2 if isinstance(declared, int) and declared == 2 else 1
    cells = "values" if edition > 1 and not has(adapter, "read") else "read"
    for name in ("from_values", "dims", cells):
        if not has(adapter, name):
            raise SystemExit(
                f"{type(adapter).__name__} has no method {name}; "
                "it needs from_values, dims and read, or with `edition = 2` values in place of read"
            )
    named = [op for op in operations if op.name != "inspect" and has(adapter, op.name)]
    if edition > 1:
        counts = {op.name: op.arguments for op in named}
        for name, count in (counts | {name: 1 for name in QUERIES if has(adapter, name)}).items():
            check_arguments(adapter, name, count)
    profile = getattr(adapter, "profile", {})
    return {
        "wire": WIRE_VERSION,
        "profile": profile() if callable(profile) else profile,
        "operations": ["inspect", *(op.name for op in named if op.edition <= edition)],
        "slow_to_start": True,
        "language": "python",
        "notes": [
            f"The adapter's {op.name} is not checked. "
            f"If it is that operation, declare: edition = {op.edition}"
            for op in named
            if op.edition > edition
        ]
        + list(misspellings(adapter, [*(op.name for op in operations), *QUERIES, "profile"])),
    }


def handshake(operations: list[Operation]) -> tuple[Any, str]:
    """The adapter, and the line that describes it. With no adapter, the line says why."""
    try:
        adapter = load(Path(sys.argv[1]), sys.argv[2], sys.argv[4:])
        return adapter, json.dumps(declaration(adapter, operations))
    except SystemExit as cause:
        problem = str(cause) if isinstance(cause.code, str) else f"it exited with {cause.code}"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if f.filename != __file__ and not f.filename.startswith("<")]
        lines = traceback.format_list(theirs) + traceback.format_exception_only(type(error), error)
        problem = "".join(lines)
    text = f"{problem.rstrip()}\n(the interpreter is {sys.executable})"
    return None, json.dumps({"error": text.encode(errors="backslashreplace").decode()})


def serve(adapter: Any, operations: list[Operation]) -> None:
    header = memoryview(mmap.mmap(SHARED_FD, BATCH_OFFSET))
    counters, progress = header[:16].cast("q"), header[16:20].cast("I")
    while request := os.read(CONTROL_FD, 8):
        size = int.from_bytes(request, sys.byteorder)
        batch = Batch(os.pread(SHARED_FD, size, BATCH_OFFSET), operations)
        while batch.at < len(batch.words):
            trace = Session(adapter).run(batch.program(), progress)
            counters[1] += os.pwrite(SHARED_FD, trace, BATCH_OFFSET + size + counters[1])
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


if __name__ == "__main__":
    main()
