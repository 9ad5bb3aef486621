"""What every kind of script has: the steps up to the failure, and a check of what they give."""

from __future__ import annotations

import base64
import math
import sys
import textwrap
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import _wire as wire
from .._wire import Program, Step


def number_text(number: Any) -> str:
    if isinstance(number, complex):
        return f"complex({number_text(number.real)}, {number_text(number.imag)})"
    return repr(number) if math.isfinite(number) else f'float("{number}")'


def reaching(module: ModuleType) -> list[str]:
    """The lines that let a script import `module`, if that is not installed."""
    package = sys.modules[module.__name__.partition(".")[0]]
    file = Path(package.__file__ or "")
    folder = file.parents[1 if file.stem == "__init__" else 0]
    is_installed = folder.name.endswith("-packages")
    return [] if is_installed else ["import sys", f"sys.path.insert(0, {str(folder)!r})"]


class Script:
    """`failure` is what the tool says of it: runner/shrink/variations.cpp has the fields."""

    def __init__(
        self, adapter: Any, program: Program, failure: dict[str, Any], device: str | None
    ) -> None:
        self.adapter, self.program, self.failure, self.device = adapter, program, failure, device
        self.step: Step = program.steps[failure["step"]]
        if failure["of_first_call"]:
            self.step = self.step._replace(dims=self.step.earlier_dims)
        self.right = base64.b64decode(failure["cells"]) if "cells" in failure else None
        if "value" in failure:
            self.right = int(failure["value"], 16).to_bytes(wire.WIDTHS[program.dtype], "little")

    def text(self) -> str:
        # An encoding may be declared on the first two lines alone, so the summary comes later.
        summary = [f"# {line}" for line in textwrap.wrap(self.failure["summary"], 98)]
        heading = ["# This fails until the defect is mended.", "#", *summary, ""]
        return "\n".join([*heading, *self.lines(), ""])

    def lines(self) -> list[str]:
        raise NotImplementedError

    def perform(self, step: Step) -> list[str]:
        """Lines that leave any result in the step's tensor, or for a single read in `value`."""
        raise NotImplementedError

    def check(self, name: str) -> list[str]:
        """Lines that fail unless the tensor of that name is right."""
        raise NotImplementedError

    def refused(self, lines: list[str]) -> list[str]:
        """`lines`, as a request that must raise."""
        return [
            "try:",
            textwrap.indent("\n".join(lines), "    "),
            "except (NameError, SystemError):\n    raise",
            "except Exception:\n    pass",
            'else:\n    raise AssertionError("an invalid request was accepted")',
        ]

    def step_by_step(self) -> list[str]:
        lines: list[str] = []
        for step in self.program.steps[: self.failure["step"] + 1]:
            lines += self.refused(self.perform(step)) if step.invalid else self.perform(step)
        if self.step.invalid:
            return lines
        makes = self.step.role in (wire.SOURCE, wire.LAYOUT)
        reads = self.step.role == wire.LOOK and self.step.name != "inspect"
        return lines + self.check(
            "value" if reads else f"t{self.step.target if makes else self.step.source}"
        )
