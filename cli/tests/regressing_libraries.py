"""Libraries with a defect to record, and the same with a second one. test_findings.py runs them."""

import os
import signal
from pathlib import Path

import healthy_library
import numpy as np
from healthy_library import wrap

import tensorlaws


class Healthy(healthy_library.Healthy):
    def roll(self, t, axis, shift):
        axis = wrap(axis, t.ndim)
        return np.roll(t, shift % max(t.shape[axis], 1), axis)


class FarRoll(Healthy):
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        return t.copy() if shift > t.shape[axis] else rolled


class FarRollAndVolumes(FarRoll):
    def roll(self, t, axis, shift):
        return super().roll(t, axis, -shift if t.ndim == 3 and abs(shift) < 9 else shift)


class FarRollAndWholeTurns(FarRoll):  # only where FarRoll is right by luck, so no trait tells
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        extent = t.shape[axis]
        return np.zeros_like(t) if shift > extent > 1 and shift % extent == 0 else rolled


class FarRollGivesZeros(Healthy):
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        return np.zeros_like(t) if shift > t.shape[axis] else rolled


class FarRollGivesNoise(Healthy):
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        noise = np.frombuffer(os.urandom(4 * t.size), "f4").reshape(t.shape).copy()
        return noise if shift > t.shape[axis] else rolled


class FillsNothing(tensorlaws.libraries.numpy.Adapter):
    def filled(self, dims, value):
        result = super().filled(dims, value)
        return np.zeros_like(result) if result.ndim > 1 else result


class FillsNothingInUsedMemory(FillsNothing):
    def filled(self, dims, value):
        result = super().filled(dims, value)
        return np.ones_like(result) if result.ndim > 1 and result.size > 4 else result


class StaleFlip(Healthy):
    plan = None

    def flip(self, t, axis):
        axis = wrap(axis, t.ndim)
        is_planned = self.plan is not None and self.plan[0] == t.ndim
        self.plan = self.plan if is_planned else (t.ndim, axis)
        return super().flip(t, self.plan[1])


class StaleFlipAndLastShape(StaleFlip):
    def flip(self, t, axis):
        flipped = super().flip(t, axis)
        shapes = list(dict.fromkeys(Path("shapes").read_text().splitlines()))
        return np.zeros_like(t) if str(t.shape) == shapes[-1] else flipped


class ListsShapes(Healthy):
    def flip(self, t, axis):
        if t.ndim > 1 and t.size > 1 and t.all():
            with Path("shapes").open("a") as log:
                print(t.shape, file=log)
        return super().flip(t, axis)


class NoTileOf3(Healthy):
    def flip(self, t, axis):
        if t.shape[wrap(axis, t.ndim)] == 3:
            raise RuntimeError(f"a tile of 3 is not handled in {t.shape} at {os.getcwd()}")
        return super().flip(t, axis)


class NoTileOf3NorMatrix(NoTileOf3):
    def flip(self, t, axis):
        if t.ndim == 2:
            raise KeyError("no kernel for a matrix")
        return super().flip(t, axis)


def plan_copy(t):
    assert t.shape[-1:] != (3,)


class OneAssertion(Healthy):
    def flip(self, t, axis):
        plan_copy(t)
        return super().flip(t, axis)

    def roll(self, t, axis, shift):
        plan_copy(t)
        return super().roll(t, axis, shift)


class FlipBySlice(Healthy):
    def slice(self, t, axis, start, stop, step):
        result = super().slice(t, axis, start, stop, step)
        return result[::-1] if step < 0 and t.ndim == 1 else result

    def flip(self, t, axis):
        return self.slice(t, axis, None, None, -1)


class FusesRollWithAnything(tensorlaws.libraries.numpy.Adapter):
    sources = ()

    def compile(self, function):
        def call(*inputs):
            self.sources = list(inputs)
            return function(*inputs)

        return call

    def roll(self, t, axis, shift):
        is_input = any(t is source for source in self.sources)
        is_fused = not is_input and (t.shape, axis, shift) == ((5, 7), 1, 3)
        return super().roll(t, axis, 0 if is_fused else shift)


class RefusesLate(tensorlaws.libraries.numpy.Adapter):
    write = write_flat = assign = None

    def compile(self, function):
        def call(*inputs):
            self.flipped = []
            outputs = function(*inputs)
            if any(all(t is not output for output in outputs) for t in self.flipped):
                raise RuntimeError("the pass that folds flips has lost a node")
            return outputs

        return call

    def flip(self, t, axis):
        result = super().flip(t, axis)
        if axis < 0:
            self.flipped.append(result)
        return result


class RefusesToRollAFlip(RefusesLate):
    def compile(self, function):
        return function

    def flip(self, t, axis):
        self.flipped = np.flip(t, axis).reshape((*t.shape, 1) if t.size < 2 else t.shape)
        return self.flipped

    def roll(self, t, axis, shift):
        if t is getattr(self, "flipped", None):
            raise RuntimeError("the pass that fuses rolls has lost a node")
        return super().roll(t, axis, shift)


class FlipDiesOnVolumes(Healthy):
    def flip(self, t, axis):
        if t.ndim >= 3 and t.size > 1:
            with Path("deaths").open("a") as log:
                print("once", file=log)
            self.end()
        return super().flip(t, axis)

    def end(self):
        os.kill(os.getpid(), signal.SIGSEGV)


class FlipTrapsOnVolumes(FlipDiesOnVolumes):
    def end(self):
        os.kill(os.getpid(), signal.SIGILL)


class FlipExitsOnVolumes(FlipDiesOnVolumes):
    def end(self):
        os._exit(1)


class FlipRunsOutOfMemoryOnVolumes(FlipDiesOnVolumes):
    def end(self):
        raise MemoryError


class FlipDiesAndRollFailsOnce(FlipDiesOnVolumes):
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        if len(set(t.view("u4").flat)) < 2 or Path("failed").exists():
            return rolled
        Path("failed").touch()
        return np.zeros_like(rolled)


class FarRollDiesOnEmpties(FarRoll):
    def roll(self, t, axis, shift):
        if t.size == 0:
            os.kill(os.getpid(), signal.SIGSEGV)
        return super().roll(t, axis, shift)


class FarRollDiesOnEmptiesAndWholeTurns(FarRollDiesOnEmpties, FarRollAndWholeTurns):
    pass


class FarRollDeclinesWholeTurns(FarRoll):
    def roll(self, t, axis, shift):
        extent = t.shape[wrap(axis, t.ndim)]
        if shift > extent > 0 and shift % extent == 0:
            raise tensorlaws.Unsupported("no whole turns")
        return super().roll(t, axis, shift)


class GatherChangesNans(tensorlaws.libraries.numpy.Adapter):
    lost = staticmethod(np.isnan)

    def gather(self, t, axis, dims, indices):
        result = super().gather(t, axis, dims, indices)
        return np.where(self.lost(result), 0, result).astype(t.dtype) if t.dtype == "f2" else result


class GatherLosesInfinitiesToo(GatherChangesNans):
    lost = staticmethod(lambda t: ~np.isfinite(t))


class Extended(tensorlaws.libraries.numpy.Adapter):
    pass
