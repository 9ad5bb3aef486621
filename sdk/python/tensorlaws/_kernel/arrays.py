"""Turns the engine's buffers into a library's arrays, and its arrays into buffers."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
from collections.abc import Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from . import engine

Array = np.ndarray[Any, Any]

# NumPy's code for each type, or for the unsigned integers that stand for it.
CODES = {
    "bool": "|b1", "i8": "|i1", "u8": "|u1", "i16": "<i2", "u16": "<u2", "i32": "<i4", "u32": "<u4",
    "i64": "<i8", "f16": "<f2", "bf16": "<u2", "f32": "<f4", "f64": "<f8", "c64": "<c8",
    "c128": "<c16", "f8e4m3": "|u1", "f8e5m2": "|u1",
}  # fmt: skip
# What other libraries call the types that NumPy lacks.
FURTHER_TYPES = {"bf16": "bfloat16", "f8e4m3": "float8_e4m3fn", "f8e5m2": "float8_e5m2"}
# The place of `PyDataMem_SetHandler` in NumPy's table of C functions, which never changes.
SET_HANDLER = 304


class Buffer(NamedTuple):
    """A drawn tensor. Its strides and its span, from `lowest` up to `end`, count elements."""

    name: str
    address: int
    dims: list[int]
    strides: list[int]
    lowest: int
    end: int
    is_shifted: bool
    width: int
    model_address: int


def array_at(
    address: int, dims: Sequence[int], code: str, strides: tuple[int, ...] | None = None
) -> Array:
    # An empty vector has no address, and NumPy wants one.
    data = (address or 64, False)
    interface = {"data": data, "shape": tuple(dims), "typestr": code, "strides": strides}
    return np.asarray(SimpleNamespace(__array_interface__=interface | {"version": 3}))


def code_for_bits(width: int) -> str:
    return f"<u{width}" if width <= 8 else f"|V{width}"


def view_of(array: Array) -> list[Any]:
    """As the engine reads an array."""
    return [array.__array_interface__["data"][0], array.shape, array.strides, array.itemsize]


class Allocator(ctypes.Structure):
    """NumPy's `PyDataMem_Handler`."""

    _fields_ = (
        ("name", ctypes.c_char * 127),
        ("version", ctypes.c_uint8),
        ("context", ctypes.c_void_p),
        ("functions", ctypes.c_void_p * 4),
    )


def poison_what_numpy_allocates() -> Allocator:
    """NumPy offers this only in C. The result must outlive every array."""
    names = ("malloc", "calloc", "realloc", "free")
    functions = (getattr(engine.library(), f"tensorlaws_{name}") for name in names)
    addresses = (ctypes.cast(function, ctypes.c_void_p) for function in functions)
    allocator = Allocator(b"tensorlaws", 1, None, tuple(addresses))
    pointer, text, python = ctypes.c_void_p, ctypes.c_char_p, ctypes.py_object
    capsule = ctypes.PYFUNCTYPE(python, pointer, text, pointer)(("PyCapsule_New", ctypes.pythonapi))
    opened = ctypes.PYFUNCTYPE(pointer, python, text)(("PyCapsule_GetPointer", ctypes.pythonapi))
    core = importlib.import_module("numpy.core" if np.__version__ < "2" else "numpy._core")
    table: Any = ctypes.cast(
        opened(core._multiarray_umath._ARRAY_API, None), ctypes.POINTER(pointer)
    )
    handler = capsule(ctypes.addressof(allocator), b"mem_handler", None)
    ctypes.PYFUNCTYPE(python, python)(table[SET_HANDLER])(handler)
    return allocator


class Arrays:
    """NumPy, or any module with `from_dlpack`."""

    lacks_reversal = False

    def __init__(self, module: Any) -> None:
        self.module = module

    def data(self, buffer: Buffer, dtype: str, number: int) -> Any:
        strides = tuple(stride * buffer.width for stride in buffer.strides)
        array = array_at(buffer.address, buffer.dims, CODES[dtype], strides)
        if self.module is np:
            return array
        try:
            made = self.module.from_dlpack(array)
            shares = not array.size or view_of(np.from_dlpack(made))[0] == buffer.address
        except Exception as error:
            why = f"{self.module.__name__} does not take such an array: {type(error).__name__}"
            raise engine.RunIsOver("skipped", why) from None
        if not shares:
            raise engine.RunIsOver("skipped", f"{self.module.__name__} copies such an array")
        own = getattr(self.module, FURTHER_TYPES.get(dtype, ""), None)
        return made if own is None else made.view(own)

    def on_host(self, result: Any) -> Array | None:
        """The bits of what a kernel made, or None if it is no array."""
        if isinstance(result, np.ndarray | np.generic):
            return np.asarray(result)
        if not hasattr(result, "__dlpack__"):
            return None
        for dtype, name in FURTHER_TYPES.items():
            if hasattr(self.module, name) and result.dtype == getattr(self.module, name):
                result = result.view(getattr(self.module, np.dtype(CODES[dtype]).name))
        return np.from_dlpack(result)

    def calling(self, poison: int) -> contextlib.AbstractContextManager[object]:
        """What a kernel runs inside."""
        return contextlib.nullcontext()

    def finish(self) -> None:
        """The body has ended, and the engine is about to look at its buffers."""


def arrays_for(given: str | ModuleType, device: str | None) -> Arrays:
    module = importlib.import_module(given) if isinstance(given, str) else given
    if module.__name__ == "torch":
        from .torch_arrays import DeviceArrays, TorchArrays

        return DeviceArrays(device) if device else TorchArrays()
    if device:
        raise ValueError(f'the device {device!r} needs arrays="torch"')
    if not hasattr(module, "from_dlpack"):
        raise ValueError(f"the module {module.__name__} has no from_dlpack")
    return Arrays(module)
