"""The private exchange with the tool, which runner/isolation/wire.hpp describes."""

from __future__ import annotations

import functools
import json
import os
import struct
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

from ._cycle import Cycle

VERSION = 10
SOURCE, LAYOUT, LOOK, CHANGE = range(4)
NUMBER, NONE, LIST, CELLS, TENSOR, PAIR, TENSORS, MASK, ITEMS, TEXT, PIECE, ELEMENT = range(12)
FLAG, PICK_ITEMS, CYCLE = range(12, 15)
INTEGER_ITEM, SLICE_ITEM, LIST_ITEM, MASK_ITEM, NEW_AXIS_ITEM = range(5)
DONE, REFUSED, UNSUPPORTED, OUT_OF_MEMORY, MISBEHAVED, BLUNDERED, UNUSABLE = range(7)
ABSENT = -1
WIDTHS = {
    "bool": 1, "i8": 1, "u8": 1, "i16": 2, "i32": 4, "i64": 8,
    "f16": 2, "bf16": 2, "f32": 4, "f64": 8, "c64": 8, "c128": 16,
}  # fmt: skip
DTYPES = tuple(WIDTHS)
INDEX_DTYPES = ("i64", "i32", "i16", "i8", "u8")
LAYOUTS = ("dense", "column_major", "reversed", "gappy", "broadcast")


class Operation(NamedTuple):
    name: str
    role: int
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
    into: int | None
    reads_cells: bool
    invalid: bool
    allowance: int
    dims: list[int]
    arguments: list[Any]
    constant: bool
    earlier_dims: list[int]
    """In a function that is called twice, `dims` in the first call."""
    earlier_cells: Any
    """For an input of such a function, its cells in the first call."""
    samples: list[int] | None
    """In a huge program, the row-major indices of the cells that the step reads."""


class Program(NamedTuple):
    dtype: str
    options: dict[str, Any]
    calls: int
    is_unoptimised: bool
    attachments: str
    steps: list[Step]


def buffer_of(dtype: str, data: bytes | memoryview) -> array[int] | bytearray:
    """What `from_values` gets."""
    if dtype != "f32":
        return bytearray(data)
    words = array("I")
    words.frombytes(data)
    return words


class Batch:
    """Decodes the programs that the tool sent."""

    def __init__(self, data: bytes, operations: list[Operation]) -> None:
        self.data = memoryview(data)
        self.words = self.data.cast("q")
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
        return self.data[start * 8 : start * 8 + size]

    def mask(self) -> list[Any]:
        return self.packed(1).cast("?").tolist()

    def tensor_item(self, kind: int) -> dict[str, Any]:
        item: dict[str, Any] = {"dims": self.take(self.word())}
        if kind == MASK_ITEM:
            item["mask"] = self.mask()
        else:
            item |= {"indices": self.take(self.word()), "dtype": INDEX_DTYPES[self.word()]}
        return item | {"layout": LAYOUTS[self.word()]}

    def item(self, tag: int) -> Any:
        kind = self.word()
        if tag == PICK_ITEMS and kind in (LIST_ITEM, MASK_ITEM):
            return self.tensor_item(kind)
        if kind == INTEGER_ITEM:
            return self.word()
        if kind == SLICE_ITEM:
            has_start, start, has_stop, stop, step = self.take(5)
            return slice(start if has_start else None, stop if has_stop else None, step)
        if kind == LIST_ITEM:
            return self.take(self.word())
        return self.mask() if kind == MASK_ITEM else None if kind == NEW_AXIS_ITEM else ...

    def arguments(self, count: int, dtype: str) -> list[Any]:
        arguments: list[Any] = []
        for _ in range(count):
            tag = self.word()
            if tag == NUMBER:
                arguments.append(self.word())
            elif tag == LIST:
                arguments.append(self.take(self.word()))
            elif tag == CELLS:
                arguments.append(buffer_of(dtype, self.packed(1)))
            elif tag == CYCLE:
                length = self.word() * (1 if dtype == "f32" else WIDTHS[dtype])
                arguments.append(Cycle(buffer_of(dtype, self.packed(1)), length))
            elif tag == ELEMENT:
                low, high = self.take(2)
                arguments.append(low % 2**64 | high % 2**64 << 64)
            elif tag == PAIR:
                arguments += self.take(2)
            elif tag == TENSORS:
                arguments.append(Slots(self.packed(4).cast("I").tolist()))
            elif tag == MASK:
                arguments.append(self.mask())
            elif tag == FLAG:
                arguments.append(self.word() != 0)
            elif tag in (ITEMS, PICK_ITEMS):
                arguments.append(tuple(self.item(tag) for _ in range(self.word())))
            elif tag == TEXT:
                arguments.append(str(self.packed(1), "ascii"))
            elif tag == PIECE:
                arguments.append(Piece(self.word()))
            else:
                word = self.word()
                arguments.append(None if tag == NONE else Slot(word))
        return arguments

    def step(self, dtype: str, calls: int, is_huge: int) -> Step:
        # A run has millions of steps, so this calls as little as it can.
        words, at = self.words, self.at + 9
        index, source, target, into, reads_cells, constant, refusal, allowance, rank = words[
            self.at : at
        ].tolist()
        name, role, _ = self.operations[index]
        *dims, count = words[at : at + rank + 1].tolist()
        self.at = at + rank + 1
        arguments = self.arguments(count, dtype) if count else []
        samples = self.take(self.word()) if is_huge else None
        earlier_dims = self.take(self.word()) if calls > 1 else dims
        earlier_cells = buffer_of(dtype, self.packed(1)) if calls > 1 else None
        return tuple.__new__(Step, (
            name, role, source, target, None if into == ABSENT else into, reads_cells != 0,
            refusal != 0, allowance, dims, arguments, constant != 0, earlier_dims, earlier_cells,
            samples,
        ))  # fmt: skip

    def program(self) -> Program:
        dtype = DTYPES[self.word()]
        self.packed(16)  # The elements that a file lists, which are in the steps too.
        text = self.packed(1)
        options = json.loads(str(text, "utf-8")) if text else {}
        calls, is_unoptimised, is_huge = self.take(3)
        attachments = os.fsdecode(self.packed(1).tobytes())
        steps = [self.step(dtype, calls, is_huge) for _ in range(self.word())]
        return Program(dtype, options, calls, is_unoptimised != 0, attachments, steps)


@functools.cache
def packer(count: int) -> Callable[..., bytes]:
    """Turns so many words into bytes."""
    return struct.Struct(f"{count}q").pack


def padded(data: bytes) -> bytes:
    return packer(1)(len(data)) + data + bytes(-len(data) % 8)


NO_TEXTS = bytes(16)


class Trace:
    """Encodes an observation for each step."""

    def __init__(self) -> None:
        self.steps = 0
        self.parts: list[bytes] = []

    def encoded(self) -> bytes:
        return b"".join([packer(1)(self.steps), *self.parts])

    def tensor(
        self, dims: list[int], numel: int | None = None, cells: bytes | None = None, dtype: str = ""
    ) -> None:
        self.steps += 1
        rank, size = len(dims), ABSENT if cells is None else len(cells)
        head = packer(7 + rank)(DONE, 0, numel is not None, numel or 0, 0, rank, *dims, size)
        texts = bytes(8) + padded(dtype.encode(errors="backslashreplace")) if dtype else NO_TEXTS
        self.parts += (head, cells, bytes(-size % 8), texts) if cells else (head, texts)

    def value(self, bits: int | None) -> None:
        self.steps += 1
        self.parts += (
            packer(5)(DONE, 0, 0, 0, bits is not None),
            b"" if bits is None else bits.to_bytes(16, "little"),
            packer(2)(ABSENT, ABSENT),
            NO_TEXTS,
        )

    def stop(self, outcome: int, code: int, message: str) -> None:
        self.steps += 1
        head = packer(7)(outcome, code, 0, 0, 0, ABSENT, ABSENT)
        self.parts += (head, padded(message.encode(errors="backslashreplace")), bytes(8))
