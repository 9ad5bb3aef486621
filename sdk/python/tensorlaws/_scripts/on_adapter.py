"""A script that calls the adapter."""

from __future__ import annotations

import inspect
import math
import struct
import sys
from array import array
from typing import Any

from .. import _wire as wire
from .._adapter import has
from .._array_api import FORMATS
from .._wire import Piece, Slot, Slots, Step
from .script import Script, number_text, reaching

# Their last argument is a single cell.
WITH_A_CELL = ("filled", "write", "write_flat", "pad")
WORDS = {2: "H", 4: "I", 8: "Q", 16: "Q"}


class AdapterScript(Script):
    def lines(self) -> list[str]:
        dtype, width = self.program.dtype, wire.WIDTHS[self.program.dtype]
        self.has_nan = False
        self.code = (FORMATS | {"f16": "e"}).get(dtype, "H")
        body = self.body()
        if self.has_nan:
            self.code = WORDS[width]  # Only its bits tell one NaN from another.
            body = self.body()
        packed = f'struct.pack(f"<{{len(numbers)}}{self.code}", *numbers)'
        begin = [f"lib.begin({dtype!r}, {self.program.options!r})"] * has(self.adapter, "begin")
        text = "\n".join(body)
        return [
            "import struct",
            *(["from array import array"] if dtype == "f32" else []),
            *(["from itertools import product"] if "product(" in text else []),
            *self.making_the_adapter(),
            *begin,
            "\n\ndef cells(*numbers):",
            f'    return array("I", {packed})'
            if dtype == "f32"
            else f"    return bytearray({packed})",
            *(
                ['\n\ndef bits(*numbers):\n    return int.from_bytes(cells(*numbers), "little")']
                * ("bits(" in text)
            ),
            "\n",
            text,
        ]

    def making_the_adapter(self) -> list[str]:
        kind = type(self.adapter)
        module = sys.modules[kind.__module__]
        device = f"device={self.device!r}" if self.device else ""
        bases = (sys.modules.get(base.__module__) for base in kind.__mro__[:-1])
        is_ours = any("tensorlaws" in inspect.getsource(base) for base in bases if base)
        lines = reaching(sys.modules["tensorlaws"]) if is_ours else []
        if "<" in kind.__qualname__ or not hasattr(module, kind.__qualname__.partition(".")[0]):
            raise LookupError("no script can import the adapter")
        lines += [line for line in reaching(module) if line not in lines]
        if module.__name__ != "tensorlaws_adapter":
            return [
                *lines,
                f"import {module.__name__} as adapter",
                f"\nlib = adapter.{kind.__qualname__}({device})",
            ]
        first, dot, rest = kind.__qualname__.partition(".")
        made = f"runpy.run_path({module.__file__!r})[{first!r}]{dot}{rest}({device})"
        return ["import runpy", *lines, f"\nlib = {made}"]

    def numbers(self, data: Any) -> str:
        numbers = [one for (one,) in struct.iter_unpack(f"<{self.code}", bytes(data))]
        self.has_nan |= any(math.isnan(one) for one in numbers)
        if len(numbers) > 8 and numbers == list(range(1, len(numbers) + 1)):
            return f"*range(1, {len(numbers) + 1})"
        return ", ".join(map(hex if self.code in WORDS.values() else number_text, numbers))

    def call(self, step: Step) -> str:
        words = [] if step.role == wire.SOURCE else [f"t{step.source}"]
        piece = ""
        for value in step.arguments:
            if type(value) is Slots:
                words[0] = f"[{', '.join([words[0], *(f't{n}' for n in value.numbers)])}]"
            elif type(value) is Piece:
                piece = f"[{value.number}]"
            elif isinstance(value, array | bytearray):
                words.append(f"cells({self.numbers(value)})")
            else:
                words.append(f"t{value.number}" if type(value) is Slot else repr(value))
        if step.name in WITH_A_CELL:
            cell = step.arguments[-1].to_bytes(wire.WIDTHS[self.program.dtype], "little")
            words[-1] = f"bits({self.numbers(cell)})"
        if step.into is not None:
            words.append(f"out=t{step.into}")
        return f"lib.{step.name}({', '.join(words)}){piece}"

    def perform(self, step: Step) -> list[str]:
        if step.name == "inspect":
            return [] if step is self.step else [self.cells_of(f"t{step.source}")]
        result = {wire.LOOK: "value = ", wire.CHANGE: ""}.get(step.role, f"t{step.target} = ")
        return [result + self.call(step)]

    def cells_of(self, name: str) -> str:
        if has(self.adapter, "values"):
            return f"memoryview(lib.values({name})).tobytes()"
        cell = (
            f'int(lib.read({name}, list(at))).to_bytes({wire.WIDTHS[self.program.dtype]}, "little")'
        )
        return f'b"".join({cell} for at in product(*map(range, lib.dims({name}))))'

    def check(self, name: str) -> list[str]:
        right = None if self.right is None else self.numbers(self.right)
        if name == "value":
            return [f"assert value == {'None' if right is None else f'bits({right})'}, value"]
        lines = [f"assert list(lib.dims({name})) == {self.step.dims}, lib.dims({name})"]
        if self.failure["kind"] == "type":
            lines.append(f"assert lib.dtype_of({name}) == lib.dtype_of(t0), lib.dtype_of({name})")
        lines.append(f"got = {self.cells_of(name)}")
        shown = f'[one for (one,) in struct.iter_unpack("<{self.code}", got)]'
        return lines if right is None else [*lines, f"assert got == bytes(cells({right})), {shown}"]

    def body(self) -> list[str]:
        return self.compiled() if self.program.calls else self.step_by_step()

    def compiled(self) -> list[str]:
        steps = self.program.steps
        inputs = [s for s in steps if s.role == wire.SOURCE and not s.constant and not s.invalid]
        inside = [s for s in steps if s.role != wire.LOOK and all(s is not one for one in inputs)]
        names = [f"t{step.target}" for step in inputs]
        last = steps[-1]
        shown = [f"t{step.source}" for step in steps if step.role == wire.LOOK]
        if last.invalid:
            shown = [f"t{last.source if last.role == wire.CHANGE else last.target}"]
        outputs = ", ".join([name for name in dict.fromkeys(shown) if name not in names] or names)
        lines = [f"def function({', '.join(names)}):"]
        lines += [f"    {line}" for step in inside for line in self.perform(step)]
        lines += [f"    return [{outputs}]", "\n", "compiled = lib.compile(function)"]
        call = f"[{outputs}] = compiled({', '.join(names)})"
        name = shown[0] if self.step.role != wire.LOOK else f"t{self.step.source}"
        if self.program.calls > 1:
            for step in inputs:
                cells = self.numbers(step.earlier_cells)
                dims = step.earlier_dims
                lines.append(f"t{step.target} = lib.from_values({dims}, cells({cells}))")
            lines += [call, f"first = {name}"]
        lines += [line for step in inputs for line in self.perform(step)]
        if self.step.invalid:
            return lines + self.refused([call, self.cells_of(name)])
        if self.step.role != wire.LOOK:
            return [*lines, call, self.cells_of(name)]
        return [*lines, call, *self.check("first" if self.failure["of_first_call"] else name)]
