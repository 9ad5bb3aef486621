"""`ArrayApi` on libraries that are odd, or wrong. It needs NumPy 2 and array-api-strict."""

import json
import sys
from pathlib import Path

from support import ScratchTest

LIBRARIES = """
import types
import array_api_strict, numpy as np
from tensorlaws import ArrayApi

def changed(**functions):
    return types.SimpleNamespace(**{name: getattr(np, name) for name in dir(np)} | functions)

def of_class(cls):
    return changed(asarray=lambda *a, **k: np.asarray(*a, **k).view(cls),
                   zeros=lambda *a, **k: np.zeros(*a, **k).view(cls),
                   full=lambda *a, **k: np.full(*a, **k).view(cls))

class Fixed(np.ndarray):
    def __setitem__(self, key, value): raise TypeError("immutable")

class Far(np.ndarray):
    def __dlpack_device__(self): return 2, 0
    def __array__(self, *a, **k): raise TypeError("on a device")
    def __dlpack__(self, *, dl_device=None, max_version=None, **_):
        if dl_device != (1, 0): raise BufferError
        return np.array(self).__dlpack__(max_version=max_version)

class IgnoresArrays(np.ndarray):
    def __getitem__(self, key):
        result = super().__getitem__(key)
        picks = isinstance(key, tuple) and any(isinstance(item, np.ndarray) for item in key)
        return np.zeros_like(result) if picks else result

class FourAxes(np.ndarray):
    def __array_finalize__(self, _): assert self.ndim <= 4

class Info(type(np.__array_namespace_info__())):
    def capabilities(self): return super().capabilities() | {"max dimensions": 4}

class Immutable(ArrayApi):
    xp = of_class(Fixed)
    xp.roll = lambda t, *a, **k: np.roll(np.asarray(t), *a, **k).view(Fixed)  # NumPy's writes.
class OnADevice(ArrayApi): xp = of_class(Far)
class Lacking(ArrayApi): xp, concat, clone, subscript, filled = np, None, None, None, None
class Shallow(ArrayApi):
    xp = of_class(FourAxes)
    xp.__array_namespace_info__ = Info
class SplitsBySizes(ArrayApi):
    xp = changed(split=lambda t, sizes, axis: np.split(t, np.cumsum(sizes)[:-1], axis))
class AsksForMore(ArrayApi):
    xp = np
    def profile(self): return super().profile() | {"nans": True}
class NamesTypes(ArrayApi):
    xp = np
    def dtype_of(self, t): return t.dtype
class StaticShapes(ArrayApi):
    xp = array_api_strict
    def __init__(self): self.xp.set_array_api_strict_flags(data_dependent_shapes=False)

class Pad(ArrayApi): xp = changed(pad=lambda *a, **k: np.ones_like(np.pad(*a, **k)))
class Scatter(ArrayApi): xp = changed(put_along_axis=lambda *a: None)
class Split(ArrayApi): xp = changed(split=lambda *a: list(map(np.zeros_like, np.split(*a))))
class Subscript(ArrayApi): xp, gather = of_class(IgnoresArrays), None
class Roll(ArrayApi): xp = changed(roll=lambda *a, **k: np.roll(*a, **k).astype(object))
class RefusesMasks(np.ndarray):
    def __setitem__(self, key, value):
        if getattr(key, "dtype", None) == bool: raise IndexError
        super().__setitem__(key, value)
class Replace(ArrayApi): xp = of_class(RefusesMasks)
class Reshape(ArrayApi): xp = changed(reshape=lambda *a: np.zeros_like(np.reshape(*a)))
class Clone(ArrayApi):
    xp = changed(asarray=lambda a, copy=None, **k: np.zeros_like(a) if copy else np.asarray(a, **k))
"""


class ArrayApi(ScratchTest):
    def check(self, name, *flags, status=0):
        Path("odd.py").write_text(LIBRARIES)
        subject = ("--python", name if ":" in name else f"odd.py:{name}")
        small = ("--cases=40", "--max-cells=1000", "--json=report.json")
        self.tool("check", *subject, "--interpreter", sys.executable, *small, *flags, status=status)
        return json.loads(Path("report.json").read_text())

    def test_what_a_library_lacks_is_never_checked(self):
        for name, lacking in [
            ("array-api:numpy", ""),
            ("array-api:array_api_strict", "transpose scatter split pad"),
            ("Immutable", "write write_flat assign scatter replace put"),
            ("Lacking", "filled clone subscript concat pick"),
            ("StaticShapes", "transpose scatter split pad"),
            ("OnADevice", ""),
            ("Shallow", ""),
            ("AsksForMore", ""),
            ("SplitsBySizes", ""),
            ("NamesTypes", ""),
        ]:
            with self.subTest(name):
                never = set(self.check(name)["never_checked"])
                # None of these has `at`, which a `put_copy` needs.
                self.assertEqual(never, {"observe", "put_copy", *lacking.split()})

    def test_a_fault_is_laid_on_the_librarys_own_function_alone(self):
        for name in ("Pad", "Scatter", "Split", "Subscript", "Roll", "Replace", "Reshape", "Clone"):
            with self.subTest(name):
                kind = {"Roll": "type", "Replace": "refusal"}.get(name, "cells")
                faults = [one["fault"] for one in self.check(name, status=1)["failures"]]
                # Two operations call each of `__getitem__` and `__setitem__` with arrays.
                callers = {"Subscript": ["pick"], "Replace": ["put"]}.get(name, []) + [name.lower()]
                self.assertEqual(faults, [f"{caller}: wrong {kind}" for caller in callers])

    def test_a_device_is_found_by_its_name(self):
        strict = "array-api:array_api_strict"
        self.assertEqual(self.check(strict, "--device=device1")["device"], "device1")
        self.check(strict, "--device=absent", status=2)
