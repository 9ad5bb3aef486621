"""Twelve faults that depend on the element type, written without sight of the generators.

Each is right for f32, and refuses just what the healthy adapter refuses.
"""

import runpy
from pathlib import Path

import numpy as np

Healthy = runpy.run_path(
    str(Path(__file__).resolve().parents[2] / "libraries/numpy/numpy_adapter.py")
)["Adapter"]


class WriteThroughDouble(Healthy):
    """A written i64 goes through a double, which rounds it past 2^53."""

    def write(self, t, at, value):
        if self.dtype == np.int64:
            value = min(int(float(self.cell(value))), 2**63 - 1) % 2**64
        super().write(t, at, value)


class FilledLosesNegativeZero(Healthy):
    """An f64 fill that compares equal to zero takes zeroed memory, so -0.0 loses its sign."""

    def filled(self, dims, fill):
        if self.dtype == np.float64 and fill == 1 << 63:
            fill = 0
        return super().filled(dims, fill)


class ByteGatherWraps(Healthy):
    """The gather for 1-byte elements holds its offsets into the input in 16 bits."""

    def gather(self, t, axis, dims, indices):
        result = super().gather(t, axis, dims, indices)
        if self.dtype.itemsize != 1 or t.size <= 1 << 16 or result.size == 0:
            return result
        offsets = super().gather(np.arange(t.size).reshape(t.shape), axis, dims, indices)
        return t.ravel()[offsets & 0xFFFF]


class TransposedCloneSkipsCorner(Healthy):
    """The 8 by 8 transposing copy for 2-byte elements does both ragged edges, but no corner."""

    def clone(self, t):
        result = super().clone(t)
        if self.dtype.itemsize == 2 and t.ndim >= 2 and t.strides[-2] == 2 != t.strides[-1]:
            rows, columns = t.shape[-2:]
            if rows >= 8 and columns >= 8:
                result[..., rows - rows % 8 :, columns - columns % 8 :] = 0
        return result


class RollLeavesImaginaryHalves(Healthy):
    """A roll along the last axis carries only 8 bytes of each c128 that wraps round."""

    def roll(self, t, axis, shift):
        result = super().roll(t, axis, shift)
        if self.dtype == np.complex128 and t.size and t.ndim and axis in (-1, t.ndim - 1):
            wrapped = shift % t.shape[-1]
            result.imag[..., :wrapped] = t.imag[..., :wrapped]
        return result


class PackedConcatDropsCarry(Healthy):
    """Bools are joined in 64-bit words, and what an input's last word shifts out is lost."""

    def concat(self, tensors, axis):
        result = super().concat(tensors, axis)
        if self.dtype == np.bool_ and result.size and axis in (-1, result.ndim - 1):
            start = 0
            for t in tensors:
                length = t.shape[-1]
                stop = start + length
                written = (start // 64 + (length + 63) // 64) * 64
                result[..., max(start, written) : stop] = False
                start = stop
        return result


class StackQuietsHalfNans(Healthy):
    """A stack on the last axis interleaves f16 as f32, which quiets a signalling NaN."""

    def stack(self, tensors, axis):
        result = super().stack(tensors, axis)
        if self.dtype == np.float16 and len(tensors) > 1 and axis in (-1, result.ndim - 1):
            bits = result.view(np.uint16)
            bits[(bits & 0x7FFF) > 0x7C00] |= 0x0200
        return result


class PadRepeatsRealHalf(Healthy):
    """A c64 is padded as two floats, so the constant's real part fills both halves."""

    def pad(self, t, before, after, mode, value):
        if self.dtype == np.complex64 and mode == "constant":
            real = value & 0xFFFFFFFF
            value = real << 32 | real
        return super().pad(t, before, after, mode, value)


class AssignMissesWideOverlap(Healthy):
    """The overlap test of dense operands counts 4 bytes a cell, so wider ones copy in place."""

    def assign(self, target, source):
        if (
            self.dtype.itemsize > 4
            and target.shape == source.shape
            and target.flags.writeable
            and target.flags.c_contiguous
            and source.flags.c_contiguous
        ):
            ahead = target.ctypes.data - source.ctypes.data
            if 4 * source.size <= ahead < source.nbytes:
                read_first = source.ravel()[: ahead // self.dtype.itemsize]
                source = np.resize(read_first, source.shape)
        super().assign(target, source)


class RepeatSplatsSignedByte(Healthy):
    """Runs of i8 are stored as words of `value * 0x01010101`, with the value sign-extended."""

    def repeat(self, t, axis, counts):
        result = super().repeat(t, axis, counts)
        if self.dtype == np.int8 and result.size and t.ndim and axis in (-1, t.ndim - 1):
            runs = np.broadcast_to(counts, t.shape[-1:])
            within = np.arange(result.shape[-1]) - np.repeat(np.cumsum(runs) - runs, runs)
            in_a_word = within < np.repeat(runs - runs % 4, runs)
            words = result.astype(np.int64) * 0x01010101
            splat = (words >> (8 * (within % 4))).astype(np.int8)
            result = np.where(in_a_word, splat, result)
        return result


class PointwiseTakesFourBytesForDense(Healthy):
    """A last stride of 4 bytes passes for dense, though it skips cells of a narrower type."""

    def pointwise(self, t):
        if self.dtype.itemsize < 4 and t.size and t.ndim and t.strides[-1] == 4:
            strides = (*t.strides[:-1], self.dtype.itemsize)
            t = np.lib.stride_tricks.as_strided(t, t.shape, strides)
        return super().pointwise(t)


class WhereSwapsWideTail(Healthy):
    """The 4-lane blend for 8-byte elements swaps its operands in the last of a tail of three."""

    def where(self, t, mask, other):
        if self.dtype.itemsize == 8 and len(mask) > 4 and len(mask) % 4 == 3:
            mask = [*mask[:-1], not mask[-1]]
        return super().where(t, mask, other)


FAULTS = {
    WriteThroughDouble: "write",
    FilledLosesNegativeZero: "filled",
    ByteGatherWraps: "gather",
    TransposedCloneSkipsCorner: "clone",
    RollLeavesImaginaryHalves: "roll",
    PackedConcatDropsCarry: "concat",
    StackQuietsHalfNans: "stack",
    PadRepeatsRealHalf: "pad",
    AssignMissesWideOverlap: "assign",
    RepeatSplatsSignedByte: "repeat",
    PointwiseTakesFourBytesForDense: "pointwise",
    WhereSwapsWideTail: "where",
}
