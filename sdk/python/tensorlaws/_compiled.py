"""Runs a whole program as one compiled function."""

from __future__ import annotations

import contextlib
import copy
import itertools
import math
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

from . import _wire as wire
from ._cycle import handed_over
from ._session import (
    Session,
    WrongResultError,
    allocation_cap,
    causes_of,
    given,
    is_blunder,
    pieces_of,
)
from ._wire import Piece, Slot, Slots, Step

FILE = "<the compiled program>"
MODULE = "tensorlaws_program_"
PROGRAMS = itertools.count()
SMALL_RESULT = 1 << 20


class Source:
    """The function as Python source, which any compiler can trace, and which none has cached."""

    def __init__(self, steps: list[Step]) -> None:
        self.lines: list[str] = []
        self.steps_by_line: list[int] = []
        self.names: dict[int, str] = {}
        self.constants: dict[str, Any] = {}
        self.inputs: dict[str, Step] = {}
        self.splits: dict[str, tuple[str, set[int]]] = {}
        for number, step in enumerate(steps):
            if step.role != wire.LOOK:
                self.add(number, step)
        last = steps[-1]
        if last.invalid:
            shown = [self.names[last.source if last.role == wire.CHANGE else last.target]]
        else:
            shown = [self.names[step.source] for step in steps if step.role == wire.LOOK]
        made = [name for name in dict.fromkeys(shown) if name not in self.inputs]
        self.outputs = made or list(self.inputs)

    def argument(self, value: Any) -> str:
        if type(value) is Slot:
            return self.names[value.number]
        if isinstance(value, int | str | list | tuple | None):
            return repr(value)
        # An adapter may keep its buffer and write to it, and the function may run again.
        name = f"cells{len(self.constants)}"
        self.constants[name] = value
        return f"{name}[:]"

    def emit(self, number: int, line: str) -> None:
        self.lines.append(f"    {line}\n")
        self.steps_by_line.append(number)

    def piece(self, number: int, call: str, count: int, kept: int) -> str:
        """Different pieces of one split share one call."""
        if call not in self.splits or kept in self.splits[call][1]:
            self.splits[call] = (f"pieces{number}", set())
            self.emit(number, f"pieces{number} = pieces_of({call}, {count})")
        self.splits[call][1].add(kept)
        return f"{self.splits[call][0]}[{kept}]"

    def add(self, number: int, step: Step) -> None:
        name = f"t{number}"
        if step.role == wire.SOURCE and not step.constant and not step.invalid:
            self.inputs[name] = step
            self.names[step.target] = name
            return
        words = [] if step.role == wire.SOURCE else [self.names[step.source]]
        for value in step.arguments:
            if type(value) is Slots:
                words[0] = f"[{', '.join([words[0], *(self.names[n] for n in value.numbers)])}]"
            elif type(value) is not Piece:
                words.append(self.argument(value))
        if step.into is not None:
            words.append(f"out={self.names[step.into]}")
            self.splits.clear()
        call = f"lib.{step.name}({', '.join(words)})"
        if step.name == "split":
            call = self.piece(number, call, len(step.arguments[1]), step.arguments[2].number)
        if step.role == wire.CHANGE:
            self.splits.clear()
            self.emit(number, call)
        else:
            self.emit(number, f"{name} = {call}")
            self.names[step.target] = name

    def function(self, adapter: Any) -> Callable[..., list[Any]]:
        inputs, outputs = ", ".join(self.inputs), ", ".join(self.outputs)
        text = f"def function({inputs}):\n{''.join(self.lines)}    return [{outputs}]\n"
        # A compiler may import the module of a function, and remember it by its name.
        number = next(PROGRAMS)
        sys.modules.pop(f"{MODULE}{number - 1}", None)
        module = sys.modules[f"{MODULE}{number}"] = types.ModuleType(f"{MODULE}{number}")
        scope = vars(module)
        scope.update(self.constants, lib=adapter, pieces_of=pieces_of)
        exec(compile(text, FILE, "exec"), scope)
        function: Callable[..., list[Any]] = scope["function"]
        return function

    def step_that_raised(self, error: Exception) -> int | None:
        lines = [
            line
            for cause in causes_of(error)
            for frame, line in traceback.walk_tb(cause.__traceback__)
            if frame.f_code.co_filename == FILE
        ]
        return (
            self.steps_by_line[lines[-1] - 2]
            if lines and 0 <= lines[-1] - 2 < len(self.lines)
            else None
        )


class CompiledSession(Session):
    making: Step | None = None
    """The input that is being made."""

    def call(self, compiled: Any, source: Source, first: bool) -> dict[str, Any]:
        """The inputs and the outputs of one call, by name."""
        tensors = []
        for step in source.inputs.values():
            self.making = step
            tensor = (
                self.adapter.from_values(list(step.earlier_dims), step.earlier_cells)
                if first
                else getattr(self.adapter, step.name)(*handed_over(copy.deepcopy(step.arguments)))
            )
            tensors.append(given(tensor, step.name))
        self.making = None
        outputs = list(given(compiled(*tensors), "the compiled function"))
        if len(outputs) != len(source.outputs):
            raise WrongResultError(f"it gave {len(outputs)} outputs for {len(source.outputs)}")
        tensors += [given(output, "an operation") for output in outputs]
        return dict(zip([*source.inputs, *source.outputs], tensors, strict=True))

    def last_call(self, compiled: Any, source: Source) -> dict[str, Any]:
        """A compiler for fixed shapes may refuse others. It then compiles the function anew."""
        if all(step.dims == step.earlier_dims for step in source.inputs.values()):
            return self.call(compiled, source, False)
        try:
            tensors = self.call(compiled, source, False)
            for name in source.outputs:
                self.force(tensors[name])
        except Exception as error:
            if is_blunder(error) or isinstance(error, WrongResultError):
                raise
            return self.call(self.adapter.compile(source.function(self.adapter)), source, False)
        return tensors

    def force(self, tensor: Any) -> list[int]:
        """A lazy library works, and may refuse, only when it is asked for cells."""
        dims = self.dims(tensor)
        if min(dims, default=0) >= 0 and math.prod(dims) <= SMALL_RESULT:
            self.cells(tensor, dims)
        return dims

    def pass_over(self, until: int) -> None:
        while self.trace.steps < until:
            self.trace.value(None)

    def run(self, progress: memoryview) -> None:
        steps = self.program.steps
        source = Source(steps)
        if hasattr(self.adapter, "_is_unoptimised"):
            self.adapter._is_unoptimised = self.program.is_unoptimised
        # Whatever happens outside the function's own lines goes to its last step.
        at = progress[0] = max(k for k, step in enumerate(steps) if step.role != wire.LOOK)
        allowance = steps[at].allowance if steps[at].invalid else 0
        try:
            with allocation_cap(allowance) if allowance else contextlib.nullcontext():
                compiled = self.adapter.compile(source.function(self.adapter))
                earlier = self.call(compiled, source, True) if self.program.calls > 1 else {}
                for name in source.outputs if earlier else ():
                    self.force(earlier[name])
                tensors = self.last_call(compiled, source)
                if steps[at].invalid:
                    self.pass_over(at)
                    return self.trace.tensor(self.force(tensors[source.outputs[0]]))
            self.pass_over(at + 1)
            looks = range(at + 1, len(steps))
            # The first call's outputs come last: the second call must have left them alone.
            for shown in filter(None, (tensors, earlier)):
                for at in looks:
                    progress[0] = at
                    look = steps[at]
                    look = look._replace(dims=look.earlier_dims) if shown is earlier else look
                    if not self.observe(shown[source.names[look.source]], look):
                        return
        except Exception as error:
            raised = source.step_that_raised(error)
            at = next((k for k, step in enumerate(steps) if step is self.making), at)
            at = at if raised is None else raised
            self.pass_over(at)
            self.record(error, steps[at].invalid)
