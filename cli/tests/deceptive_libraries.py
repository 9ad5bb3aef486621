"""Libraries that could get a verdict which they have not earned. test_earned.py runs them."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from healthy_library import Healthy, wrap

import tensorlaws


class Rolls(Healthy):
    def roll(self, t, axis, shift):
        axis = wrap(axis, t.ndim)
        return np.roll(t, shift % max(t.shape[axis], 1), axis)


class RollsToZero(Rolls):
    def roll(self, t, axis, shift):
        return np.zeros_like(super().roll(t, axis, shift))


class StandsIn(Healthy):
    roll = tensorlaws.stand_in(staticmethod(lambda t, axis, shift: Rolls().roll(t, axis, shift)))


class Blunders(Healthy):
    def flip(self, t, axis):
        return super().flip(t, axis) if -t.ndim <= axis < t.ndim else misspelt  # noqa: F821


class WrapsABlunder(Healthy):
    def flip(self, t, axis):
        try:
            return super().flip(t, axis)
        except IndexError:
            raise ValueError from SystemError("an error return without an exception set")


class ForgetsToRaise(Healthy):
    def flip(self, t, axis):
        return super().flip(t, axis) if -t.ndim <= axis < t.ndim else None


class StuckOnce(Healthy):
    def flip(self, t, axis):
        if t.size > 4 and not Path("was stuck").exists():
            Path("was stuck").touch()
            time.sleep(3600)
        return super().flip(t, axis)


class SlowRoll(Rolls):
    def roll(self, t, axis, shift):
        time.sleep(0.3)
        return super().roll(t, axis, shift)


class Compiles(Rolls):
    profile = {"invalid_requests": False, "default_cases": 1}

    def compile(self, function):
        return function


class SharesItsOutputs(Compiles):
    write = write_flat = assign = None

    def compile(self, function):
        buffers = {}

        def call(*inputs):
            for k, t in enumerate(function(*inputs)):
                buffers.setdefault(k, np.empty_like(t))[...] = t
            return list(buffers.values())

        return call


class CompilesAWrongRoll(Compiles):
    roll = RollsToZero().roll


class WrapsItsErrors(Compiles):
    def roll(self, t, axis, shift):
        raise tensorlaws.Unsupported("no roll")

    def compile(self, function):
        def call(*inputs):
            try:
                return function(*inputs)
            except Exception as error:
                raise RuntimeError("tracing failed") from error

        return call


class NarrowPads(Healthy):
    profile = {"min_rank": 1, "invalid_requests": False, "empty_tensors": False}

    def pad(self, t, before, after, mode, value):
        if mode in ("wrap", "reflect") and np.any(np.maximum(before, after) > t.shape):
            return self.too_wide(t, before, after)
        extra = {"constant_values": np.uint32(value)} if mode == "constant" else {}
        return np.pad(t.view("u4"), np.c_[before, after], mode, **extra).view("f4")

    def too_wide(self, t, before, after):
        raise ValueError


class WrongWidePads(NarrowPads):
    def too_wide(self, t, before, after):
        return np.pad(t, np.c_[before, after])


class OwesWidePads(NarrowPads):
    profile = NarrowPads.profile | {"wide_pads": True}


class Typed(Healthy):
    profile = {"dtypes": ["f32", "i32"]}

    def begin(self, dtype, options):
        self.dtype = dtype

    def from_values(self, dims, words):
        return super().from_values(dims, np.frombuffer(words, "u4"))


class DeclinesAType(Typed):
    def begin(self, dtype, options):
        if dtype == "i32":
            raise tensorlaws.Unsupported("no integers")


class FlipWidens(Typed):
    def dtype_of(self, t):
        return self.dtype if t.dtype == "f4" else t.dtype

    def flip(self, t, axis):
        return super().flip(t, axis).astype("f8")


class TwoReasons(Typed):
    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        if self.dtype == "i32":
            raise ValueError("no kernel")
        return np.zeros_like(flipped)


class NeedsAnOption(Healthy):
    profile = {"options": {"path": ["plain", "fast"]}}

    def begin(self, dtype, options):
        self.fast = "fast" in options.values()

    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        return t if self.fast else flipped


class RenamedItsOption(NeedsAnOption):
    profile = {"options": {"kernel": ["plain", "fast"]}}


class WrongOnADevice(Healthy):
    def __init__(self, device="cpu"):
        self.device = device

    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        return flipped if self.device == "cpu" else t


class StaysBroken(Rolls):
    """As a GPU: once a kernel has faulted, nothing works."""

    broken = False

    def from_values(self, dims, words):
        if self.broken:
            raise RuntimeError("the context is lost")
        return super().from_values(dims, words)

    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        if t.ndim == 3 and t.size:
            self.broken = True
            raise RuntimeError("an illegal access")
        return flipped

    def roll(self, t, axis, shift):
        return super().roll(t, axis, -shift)


class WearsOut(Healthy):
    flips = 0

    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        self.flips += 1
        time.sleep(0.005)
        return flipped if self.flips < 150 else np.zeros_like(t)


class SlowToShrink(Healthy):
    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        if t.size > 30:
            Path("failed").touch()
            return np.zeros_like(t)
        time.sleep(0.4 * Path("failed").exists())
        return flipped


class HiresAHoarder(Healthy):
    def flip(self, t, axis):
        hoard = "import time; hoard = b'x' * (300 << 20); time.sleep(5)"
        thread = threading.Thread(target=subprocess.run, args=[[sys.executable, "-c", hoard]])
        thread.start()
        thread.join()
        return super().flip(t, axis)


class OnlyRefuses(Healthy):
    def flip(self, t, axis):
        super().flip(t, axis)
        raise tensorlaws.Unsupported("todo")


class WrongThenUnusable(Healthy):
    flips = 0

    def flip(self, t, axis):
        self.flips += 1
        if self.flips > 12:
            raise ImportError("no kernel for that")
        return np.zeros_like(super().flip(t, axis))


class WrongInSomeProcesses(Healthy):
    def __init__(self):
        with open("starts", "a") as starts:
            self.is_wrong = starts.tell() % 12 == 0
            starts.write("x")

    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        return np.zeros_like(t) if self.is_wrong else flipped


class KeepsAFolder(Healthy):
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(dir=".", prefix="store")
        threading.Thread(target=time.sleep, args=[3600]).start()


class TellsItsSettings(Healthy):
    def __init__(self):
        Path("settings").write_text(
            os.environ["ORT_DISABLE_TELEMETRY"] + os.environ["DO_NOT_TRACK"]
        )
