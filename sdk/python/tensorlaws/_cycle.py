"""The cells of a huge tensor, which are not made until they are handed over."""

from __future__ import annotations

import ctypes
import mmap
from array import array
from typing import Any, NamedTuple


def untouched_bytes(count: int) -> bytearray:
    """In large pages, where it can: to fault small ones in takes longer than to fill them."""
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t)
    data: bytearray = make(("PyByteArray_FromStringAndSize", ctypes.pythonapi))(None, count)
    start = ctypes.addressof(ctypes.c_char.from_buffer(data))
    page = ctypes.c_void_p(start - start % mmap.PAGESIZE)
    ctypes.CDLL(None).madvise(page, ctypes.c_size_t(count), mmap.MADV_HUGEPAGE)
    return data


class Cycle(NamedTuple):
    turn: array[int] | bytearray
    length: int
    """In items of `turn`."""

    def cells(self) -> array[int] | bytearray:
        if isinstance(self.turn, array):
            words = self.turn * -(-self.length // len(self.turn))
            del words[self.length :]
            return words
        data, turns = untouched_bytes(self.length), memoryview(self.turn * 2048)
        with memoryview(data) as view:
            for start in range(0, self.length, len(turns)):
                view[start : start + len(turns)] = turns[: self.length - start]
        return data


def handed_over(arguments: list[Any]) -> list[Any]:
    """Only the call holds a huge buffer, so it is freed as soon as the adapter lets go of it."""
    return [value.cells() if type(value) is Cycle else value for value in arguments]
