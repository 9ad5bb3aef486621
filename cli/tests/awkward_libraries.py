"""Libraries on which a verdict is easy to get wrong. test_verdicts.py runs them."""

import mmap
import os
import random
import time

import numpy as np
from healthy_library import Healthy

from tensorlaws import Unsupported


class OnlyOneCell(Healthy):  # and its permute moves no cell
    def from_values(self, d, w):
        if len(w) > 1:
            raise Unsupported("todo")
        return super().from_values(d, w)

    def permute(self, t, axes):
        return t.reshape(super().permute(t, axes).shape)


class AllWrong(Healthy):
    def values(self, t):
        return np.zeros(t.size + 1, "u4")


class CloneShares(Healthy):
    def clone(self, t):
        return t if t.flags.writeable else t.copy()


class WritesDoNothing(CloneShares):
    def write(self, t, at, word):
        self.cell(t, at)

    def assign(self, target, source):
        if target.shape != source.shape:
            raise ValueError


class Typo(Healthy):
    def indx_select(self, t, dims):
        return t


class Reserves(Healthy):  # correct; 4 GiB of MAP_NORESERVE that it never touches
    arena = None

    def from_values(self, d, w):
        self.arena = self.arena or mmap.mmap(
            -1, 4 << 30, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | 0x4000
        )
        return super().from_values(d, w)


class Jit(Healthy):  # correct; the first call compiles
    warm = False

    def permute(self, t, axes):
        if not self.warm:
            time.sleep(1.5)
            self.warm = True
        return super().permute(t, axes)


class Slow(Healthy):  # correct
    def from_values(self, d, w):
        time.sleep(0.02)
        return super().from_values(d, w)


class SlowFlip(Healthy):
    def flip(self, t, a):
        time.sleep(0.3)
        return super().flip(t, a)


class CrashLeavesLock(Healthy):
    def __init__(self):
        if os.path.exists("device.lock"):
            raise RuntimeError("device is busy")

    def flip(self, t, axis):
        if t.size > 20:
            open("device.lock", "w").close()
            os.abort()
        return super().flip(t, axis)


class Flaky(Healthy):
    def flip(self, t, axis):
        r = super().flip(t, axis)
        return t if random.random() < 0.02 else r


class Leaks(Healthy):  # correct, but keeps 1 MiB of address space for each tensor
    kept = []

    def from_values(self, d, w):
        self.kept.append(mmap.mmap(-1, 1 << 20, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS))
        return super().from_values(d, w)


class HangsOnce(Healthy):  # one real hang, in a flip that always takes 0.3 s
    def flip(self, t, axis):
        time.sleep(3600 if t.size == 0 else 0.3)
        return super().flip(t, axis)


class StartBeforeFront(Healthy):  # x[-6::-1] of five cells gives all five
    def slice(self, t, axis, start, stop, step):
        before = (
            step < 0 and start is not None and -t.ndim <= axis < t.ndim and start < -t.shape[axis]
        )
        return super().slice(t, axis, None if before else start, stop, step)


class AndLongStep(
    StartBeforeFront
):  # and, unrelated, a forward step of 3 or more loses the last cell
    def slice(self, t, axis, start, stop, step):
        r = super().slice(t, axis, start, stop, step)
        return Healthy.slice(self, r, axis, None, -1, 1) if step >= 3 and r.shape[axis] > 1 else r


class Hoards(Healthy):  # correct, but really keeps 1 MiB for each tensor
    kept = []

    def from_values(self, d, w):
        self.kept.append(b"x" * (1 << 20))
        return super().from_values(d, w)


class Greedy(Healthy):
    def flip(self, t, axis):
        hoard = []
        while t.size > 2:
            hoard.append(b"x" * (1 << 20))
        return super().flip(t, axis)


class LacksAModule(Healthy):
    def values(self, t):
        import no_such_module

        return no_such_module.values(t)


class Wordy(Healthy):
    def flip(self, t, axis):
        raise ValueError("context " * 500 + "the true cause")

    def permute(self, t, axes):
        print("noise\n" * 50 + "ASSERT(rows > 0)\n" + "frame\n" * 5000)
        os.abort()


class HangsWhenRead(Healthy):
    def values(self, t):
        time.sleep(3600 if min(t.strides, default=0) < 0 and t.size > 1 else 0)
        return super().values(t)


class FarStartWraps(Healthy):
    def slice(self, t, axis, start, stop, step):
        far = start is not None and start < -(2**63) + 20000
        return super().slice(t, axis, -1 if far else start, stop, step)


class ThreeDefects(Healthy):
    def reshape(self, t, dims):
        if t.size == 0:
            raise ValueError
        return super().reshape(t, dims)

    def permute(self, t, axes):
        return super().permute(t, [a % 2**32 if a >= 2**32 else a for a in axes])

    def assign(self, target, source):
        super().assign(target.copy(), source)


class WrongThenStuck(Healthy):
    def flip(self, t, axis):
        super().flip(t, axis)
        return t

    def assign(self, target, source):
        open("stuck", "w").close()
        time.sleep(3600)


class OnlyEveryday(Healthy):
    def dims(self, t):
        if t.size == 0 or t.ndim == 0:
            os.abort()
        return super().dims(t)

    def slice(self, t, axis, start, stop, step):
        if abs(step) > 2**15 or not -t.ndim <= axis < t.ndim:
            os.abort()
        return super().slice(t, axis, start, stop, step)


class Picky(Healthy):
    def flip(self, t, axis):
        raise Unsupported("todo")
