"""Checks a kernel, a tensor library, a compiler or an array store against a reference."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import libraries
from ._array_api import ArrayApi
from ._attachments import attach
from ._kernel import kernel
from ._marks import Unsupported, stand_in
from ._pytest import regressions, suite

if TYPE_CHECKING:
    from ._kernel.case import KernelCase
    from ._onnx import Onnx

__all__ = [
    "ArrayApi",
    "KernelCase",
    "Onnx",
    "Unsupported",
    "attach",
    "kernel",
    "libraries",
    "regressions",
    "stand_in",
    "suite",
]


def __getattr__(name: str) -> Any:
    # Only those who use it need onnx and NumPy.
    if name == "Onnx":
        from ._onnx import Onnx

        return Onnx
    if name == "KernelCase":
        from ._kernel.case import KernelCase

        return KernelCase
    raise AttributeError(f"module 'tensorlaws' has no attribute {name!r}")
