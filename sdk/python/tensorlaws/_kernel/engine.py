"""The C++ engine in this process, which sdk/python/bridge.cpp describes."""

from __future__ import annotations

import ctypes
import functools
import json
import operator
from collections.abc import Callable
from typing import Any

from .._tool import prefix


class RunIsOver(BaseException):
    """Unwinds the body. No `except Exception` in a kernel or a test takes it."""

    def __init__(self, how: str = "", why: str = "") -> None:
        """With no `how`, the engine knows already."""
        self.how, self.why = how, why


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(prefix() / "lib/tensorlaws/bridge.so"))
    loaded.tensorlaws_ask.restype = ctypes.c_char_p
    loaded.tensorlaws_serve.restype = None
    return loaded


# A body's numbers are often NumPy's.
encode = json.JSONEncoder(
    default=operator.index, check_circular=False, separators=(",", ":")
).encode
decode = json.JSONDecoder().raw_decode


def ask(*question: object) -> Any:
    answer = library().tensorlaws_ask(encode(question).encode())
    if answer is None:
        raise RunIsOver
    return decode(answer.decode())[0]


def serve(traits: dict[str, bool], run: Callable[[int], None]) -> None:
    """Calls `run` with a byte of poison, for each run of the body, until the tool is done."""
    callback = ctypes.CFUNCTYPE(None, ctypes.c_int)(run)
    library().tensorlaws_serve(encode(traits).encode(), callback)
