"""How an adapter says what its library does not do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


class Unsupported(Exception):  # noqa: N818
    """Raise it, with the reason, to skip a request that the library does not offer."""


def stand_in(method: Method) -> Method:
    """Marks an operation that the library lacks, and that the adapter builds from others.

    It serves as a step in other laws. Its own are skipped, and it is listed as never checked.
    """
    function: Any = getattr(method, "__func__", method)  # Inside a static or a class method.
    function.is_stand_in = True
    return method


def is_stand_in(method: object) -> bool:
    return getattr(method, "is_stand_in", False) is True
