"""A script that calls a library of the array API standard, as its adapter would."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .. import _wire as wire
from .._array_api import coordinate_of
from .._requests import NAMES
from .._wire import Piece, Slot, Slots, Step
from .script import Script, number_text, reaching


class Symbol:
    """Stands for an array or a function, and writes down what is done with it."""

    def __init__(self, script: ArrayApiScript, text: str) -> None:
        self.script, self.text = script, text

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in ("shape", "ndim"):
            raise AttributeError(name)
        return Symbol(self.script, f"{self.text}.{name}")

    def __call__(self, *arguments: Any, **named: Any) -> Symbol:
        words = [*map(self.script.literal, arguments)]
        words += [f"{name}={self.script.literal(value)}" for name, value in named.items()]
        return self.script.result_of(f"{self.text}({', '.join(words)})")

    def __getitem__(self, key: Any) -> Symbol:
        return self.script.result_of(f"{self.text}[{self.script.key(key)}]")

    def __setitem__(self, key: Any, value: Any) -> None:
        target = f"{self.text}[{self.script.key(key)}]"
        self.script.written.append(f"{target} = {self.script.literal(value)}")

    def __mul__(self, other: Any) -> Symbol:
        return self.script.result_of(f"{self.text} * {self.script.literal(other)}")

    def __iter__(self) -> Iterator[Symbol]:
        return (Symbol(self.script, f"{self.text}[{k}]") for k in range(self.script.pieces))


class Namespace:
    """The library's functions as symbols. What it says of itself stays true."""

    def __init__(self, script: ArrayApiScript) -> None:
        self.__script = script

    def __getattr__(self, name: str) -> Any:
        real = getattr(self.__script.xp, name)
        is_fact = name.startswith("__") or name in NAMES.values()
        return real if is_fact else Symbol(self.__script, f"xp.{name}")


class ArrayApiScript(Script):
    def lines(self) -> list[str]:
        adapter = self.adapter
        self.xp = adapter.xp
        self.tensors: dict[int, Symbol] = {}
        self.written: list[str] = []
        self.count = self.pieces = 0
        self.is_sparse = hasattr(adapter._index([0]), "todense")
        before = dict(vars(adapter))
        try:
            # Without `values`, the adapter makes no copies by way of the host.
            vars(adapter).update(xp=Namespace(self), values=None, _own=lambda t: t)
            body = self.step_by_step()
        finally:
            vars(adapter).clear()
            vars(adapter).update(before)
        imports = ["from itertools import product"] * any("product(" in line for line in body)
        return [*imports, *reaching(self.xp), f"import {self.xp.__spec__.name} as xp", "", *body]

    def literal(self, value: Any) -> str:
        if isinstance(value, Symbol):
            return value.text
        if isinstance(value, list | tuple):
            words = ", ".join(map(self.literal, value))
            return (
                f"[{words}]" if isinstance(value, list) else f"({words}{',' * (len(value) == 1)})"
            )
        if isinstance(value, int | float | complex):
            return number_text(value)
        if isinstance(value, str | slice | None) or value is ...:
            return "..." if value is ... else repr(value)
        return next(f"xp.{n}" for n in NAMES.values() if value == getattr(self.xp, n, ...))

    def key(self, key: Any) -> str:
        def item(one: Any) -> str:
            if not isinstance(one, slice):
                return self.literal(one)
            parts = (one.start, one.stop, *([] if one.step in (None, 1) else [one.step]))
            return ":".join("" if part is None else str(part) for part in parts)

        if not isinstance(key, tuple):
            return item(key)
        return ", ".join(map(item, key)) + "," * (len(key) == 1) or "()"

    def result_of(self, expression: str) -> Symbol:
        self.count += 1
        self.written.append(f"a{self.count} = {expression}")
        return Symbol(self, f"a{self.count}")

    def perform(self, step: Step) -> list[str]:
        if step.name == "inspect":
            return [] if step is self.step else [self.cells_of(f"t{step.source}")]
        self.written = []
        arguments: list[Any] = [
            self.tensors[a.number] if type(a) is Slot else a for a in step.arguments
        ]
        if step.role != wire.SOURCE:
            arguments.insert(0, self.tensors[step.source])
        if step.role == wire.LOOK:
            t, at = arguments
            key = self.key(tuple(at if step.name == "read" else coordinate_of(t, at)))
            return [f"value = {t.text}[{key}]"]
        if len(arguments) > 1 and type(arguments[1]) is Slots:
            arguments[:2] = [[arguments[0], *(self.tensors[n] for n in arguments[1].numbers)]]
        piece = arguments.pop() if type(arguments[-1]) is Piece else None
        self.pieces = len(arguments[-1]) if piece else 0
        named = {} if step.into is None else {"out": self.tensors[step.into]}
        result = getattr(self.adapter, step.name)(*arguments, **named)
        if step.role == wire.CHANGE:
            return self.written
        text, name = self.literal(result[piece.number] if piece else result), f"t{step.target}"
        self.tensors[step.target] = Symbol(self, name)
        vars(self.tensors[step.target]).update(shape=tuple(step.dims), ndim=len(step.dims))
        if not re.fullmatch(r"a\d+", text):
            return [*self.written, f"{name} = {text}"]
        return [re.sub(rf"\b{text}\b", name, line) for line in self.written]

    def number_type(self) -> str:
        return {"b": "bool", "f": "float", "c": "complex"}.get(self.program.dtype[0], "int")

    def cells_of(self, name: str) -> str:
        if self.is_sparse:
            return f"{name}.todense().ravel().tolist()"
        return f"[{self.number_type()}({name}[at]) for at in product(*map(range, {name}.shape))]"

    def check(self, name: str) -> list[str]:
        if name == "value":
            lines = [f"got = [{self.number_type()}(value)]"]
        else:
            lines = [f"assert tuple({name}.shape) == {tuple(self.step.dims)}, {name}.shape"]
            if self.failure["kind"] == "type":
                lines.append(f"assert {name}.dtype == xp.{NAMES[self.program.dtype]}, {name}.dtype")
            lines.append(f"got = {self.cells_of(name)}")
        if self.right is None:
            return lines
        right = self.literal(self.adapter._numbers(self.right) if self.right else [])
        return [
            *lines,
            f"expected = {right}",
            "assert repr(got) == repr(expected), got  # As text, -0.0 is not 0.0.",
        ]
