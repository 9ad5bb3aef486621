"""Runs a program on an adapter, one step at a time."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
import mmap
import operator
import resource
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from . import _wire as wire
from ._adapter import has
from ._cycle import handed_over
from ._marks import Unsupported
from ._requests import coordinate_at, our_name
from ._wire import Piece, Program, Slot, Slots, Step, Trace

LONGEST_MESSAGE = 1 << 16


class WrongResultError(Exception):
    """An adapter's method returned the wrong kind of thing."""


def given(result: Any, method: str) -> Any:
    """Looking at None would raise, and so pass for a refusal."""
    if result is None:
        raise WrongResultError(f"{method} gave None")
    return result


def causes_of(error: BaseException | None) -> list[BaseException]:
    """`error`, and each that it was raised from: a compiler may wrap what a step raises."""
    causes: list[BaseException] = []
    while error is not None and all(error is not seen for seen in causes):
        causes.append(error)
        error = error.__cause__
    return causes


def is_blunder(error: BaseException) -> bool:
    return any(isinstance(cause, NameError | SystemError) for cause in causes_of(error))


def integer(result: Any, method: str, low: int, high: int) -> int:
    try:
        number = operator.index(result)
    except TypeError:
        raise WrongResultError(f"{method} gave a {type(result).__name__}, not an int") from None
    if not low <= number < high:
        raise WrongResultError(f"{method} gave {number}, which is not from {low} to {high - 1}")
    return number


def int64(result: Any, method: str) -> int:
    if type(result) is int and 0 <= result < 2**63:
        return result
    return integer(result, method, -(2**63), 2**63)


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


def pieces_of(result: Any, count: int) -> list[Any]:
    pieces = list(given(result, "split"))
    if len(pieces) != count or count == 0:
        raise WrongResultError(f"it gave {len(pieces)} pieces for {count} sizes")
    return pieces


class Session:
    """The tensors of one program, and its trace."""

    def __init__(self, adapter: Any, program: Program) -> None:
        self.adapter = adapter
        self.program = program
        self.width = wire.WIDTHS[program.dtype]
        self.tensors: dict[int, Any] = {}
        self.trace = Trace()
        # To print a type costs more than most steps, so the last that was right is remembered.
        self.right_dtype: object = object()

    def bits(self, result: Any, method: str) -> int:
        return integer(result, method, 0, 1 << 8 * self.width)

    def cells(self, tensor: Any, dims: list[int]) -> bytes:
        if not has(self.adapter, "values"):
            coordinates = () if 0 in dims else itertools.product(*map(range, dims))
            cells = (self.bits(self.adapter.read(tensor, list(at)), "read") for at in coordinates)
            return b"".join(cell.to_bytes(self.width, "little") for cell in cells)
        result = self.adapter.values(tensor)
        is_ready = type(result) is bytes and len(result) % self.width == 0
        return result if is_ready else self.view_of(result).tobytes()

    def samples(self, tensor: Any, dims: list[int], indices: list[int]) -> bytes:
        """By `read` where that can be called, since it copies no more than one cell."""
        width = self.width
        if has(self.adapter, "read") and not (self.program.calls and has(self.adapter, "values")):
            cells = (self.adapter.read(tensor, coordinate_at(dims, index)) for index in indices)
            return b"".join(self.bits(cell, "read").to_bytes(width, "little") for cell in cells)
        view = self.view_of(self.adapter.values(tensor))
        if view.nbytes != math.prod(dims) * width:
            raise WrongResultError(f"values gave {view.nbytes // width} cells for the shape {dims}")
        data = view.cast("B") if view.c_contiguous else memoryview(view.tobytes())
        return b"".join(data[index * width : (index + 1) * width] for index in indices)

    def view_of(self, result: Any) -> memoryview:
        try:
            view = memoryview(result)
        except TypeError:
            raise WrongResultError(f"values gave a {type(result).__name__}, not a buffer") from None
        if view.itemsize > self.width or view.nbytes % self.width != 0:
            raise WrongResultError(
                f"values gave a buffer that is not of {8 * self.width}-bit words"
            )
        return view

    def dims(self, tensor: Any) -> list[int]:
        return [int64(extent, "dims") for extent in given(self.adapter.dims(tensor), "dims")]

    def make(self, step: Step, tensor: Any, arguments: list[Any]) -> Any:
        method = getattr(self.adapter, step.name)
        if step.into is not None:
            method = functools.partial(method, out=self.tensors[step.into])
        if arguments and type(arguments[0]) is Slots:
            return method(
                [tensor, *(self.tensors[n] for n in arguments[0].numbers)], *arguments[1:]
            )
        if not arguments or type(arguments[-1]) is not Piece:
            return method(tensor, *arguments)
        axis, sizes, kept = arguments
        count = len(sizes)
        return pieces_of(method(tensor, axis, sizes), count)[kept.number]

    def observe(self, tensor: Any, step: Step) -> bool:
        """Adds what `tensor` shows, and says whether it is as forecast."""
        adapter = self.adapter
        dims = self.dims(tensor)
        if dims != step.dims or step.invalid:
            self.trace.tensor(dims)
            return False
        numel = int64(adapter.numel(tensor), "numel") if has(adapter, "numel") else None
        if (
            has(adapter, "dtype_of")
            and (theirs := adapter.dtype_of(tensor)) is not self.right_dtype
        ):
            dtype = our_name(theirs) or "none"
            if dtype != self.program.dtype:
                self.trace.tensor(dims, numel, dtype=dtype)
                return False
            self.right_dtype = theirs
        cells = None
        if step.reads_cells:
            cells = (
                self.samples(tensor, dims, step.samples)
                if step.samples
                else self.cells(tensor, dims)
            )
        self.trace.tensor(dims, numel, cells)
        return True

    def perform(self, step: Step) -> bool:
        """Adds the step's observation, and says whether the step went as forecast."""
        adapter, name = self.adapter, step.name
        if name == "inspect":
            return self.observe(self.tensors[step.source], step)
        arguments = [self.tensors[a.number] if type(a) is Slot else a for a in step.arguments]
        tensor = None if step.role == wire.SOURCE else self.tensors[step.source]
        if step.role == wire.SOURCE:
            tensor = self.tensors[step.target] = getattr(adapter, name)(*handed_over(arguments))
        elif step.role == wire.LAYOUT:
            tensor = self.tensors[step.target] = self.make(step, tensor, arguments)
        elif step.role == wire.CHANGE:
            getattr(adapter, name)(tensor, *arguments)
        else:
            result = getattr(adapter, name)(tensor, *arguments)
            nothing = step.invalid or (result is None and name == "observe")
            self.trace.value(None if nothing else self.bits(result, name))
            return not step.invalid
        return self.observe(given(tensor, name), step)

    def file_of(self, frame: FrameType) -> str:
        """Inside the library's package it has its folders, since the line then tells the cause."""
        path = Path(frame.f_code.co_filename)
        package = frame.f_globals.get("__package__") or ""
        if package.startswith("tensorlaws") or frame.f_locals.get("self") is self.adapter:
            return path.name
        return "/".join(path.parts[-2 - package.count(".") :]) if package else path.name

    def record(self, error: Exception, expected: bool) -> bool:
        """Adds the observation for a step that raised, and says whether it was rightly refused."""
        outcome, message = wire.REFUSED, f"{type(error).__name__}: {error}"
        if skips := [cause for cause in causes_of(error) if isinstance(cause, Unsupported)]:
            outcome, message = wire.UNSUPPORTED, str(skips[0])
        elif isinstance(error, ImportError):
            outcome = wire.UNUSABLE
        elif isinstance(error, MemoryError):
            outcome = wire.OUT_OF_MEMORY
        elif isinstance(error, WrongResultError):
            outcome, message = wire.MISBEHAVED, str(error)
        elif is_blunder(error) or not expected:
            outcome = wire.BLUNDERED if is_blunder(error) else outcome
            # A mistake in the adapter looks like any other refusal, so say where it was raised.
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            message = f"{self.file_of(frame)}:{line}: {message}"
        is_right = expected and outcome in (wire.REFUSED, wire.OUT_OF_MEMORY)
        code = getattr(error, "code", 0)
        code = code if isinstance(code, int) and 0 <= code < 2**31 else 0
        # Only a failure's message is read, and most refusals are right.
        self.trace.stop(outcome, code, message[: 500 if is_right else LONGEST_MESSAGE])
        return is_right

    def begin(self) -> bool:
        """Says whether the program can run. Its first step is no excuse for a failure here."""
        try:
            self.adapter.begin(self.program.dtype, self.program.options)
        except Unsupported as error:
            self.trace.stop(wire.UNSUPPORTED, 0, str(error))
            return False
        except Exception as error:
            self.trace.stop(wire.UNUSABLE, 0, f"its begin raised {type(error).__name__}: {error}")
            return False
        return True

    def run(self, progress: memoryview) -> None:
        for number, step in enumerate(self.program.steps):
            progress[0] = number
            try:
                if step.allowance:
                    with allocation_cap(step.allowance):
                        goes_on = self.perform(step)
                else:
                    goes_on = self.perform(step)
            except Exception as error:
                goes_on = self.record(error, step.invalid)
            if not goes_on:
                break
        self.tensors.clear()
