"""Ten faults that need a huge tensor. Each is right below its threshold."""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy

GRID = 65535 * 1024


def cells_of(t):
    """A dense tensor, as a vector over the same memory."""
    return t.reshape(-1)


def wrapped_view(parent, view, modulus):
    """`view`, with its distance from the start of `parent` taken modulo so many bytes."""
    offset = view.ctypes.data - parent.ctypes.data
    if offset < modulus or not parent.flags.c_contiguous:
        return view
    start = cells_of(parent)[offset % modulus // parent.itemsize :]
    return np.lib.stride_tricks.as_strided(start, view.shape, view.strides)


class PointwiseCountsInAFloat(Healthy):
    """Past 2^24, an odd index rounds to an even one."""

    def pointwise(self, t, out=None):
        result = super().pointwise(t, out)
        tail = cells_of(result)[2**24 :]
        tail[1::2] = tail[:-1:2]
        return result


class ConcatHasOneGrid(Healthy):
    """It launches at most 65,535 blocks of 1,024 cells."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out)
        cells_of(result)[GRID:] = 0
        return result


class TakeSizesItsOffsetsByTheResult(Healthy):
    """A small result gets 31-bit offsets, however large the input is."""

    def index_select(self, t, axis, indices, out=None):
        result = super().index_select(t, axis, indices, out)
        if t.size <= 2**31 or result.size >= 2**31 or axis != 0:
            return result
        row = t[0].size
        offsets = np.add.outer(np.array(indices) * row, np.arange(row))
        return cells_of(t)[offsets % 2**31].reshape(result.shape)


class PadSizesItsOffsetsByTheInput(Healthy):
    """With a small input, the cells of the result from 2^31 on land at its start."""

    def pad(self, t, before, after, mode, value):
        result = super().pad(t, before, after, mode, value)
        if t.size < 2**30 and result.size > 2**31:
            cells = cells_of(result)
            cells[: cells.size - 2**31] = cells[2**31 :]
            cells[2**31 :] = 0
        return result


class RollHoldsItsExtentInAnInt(Healthy):
    """The length of the axis turns negative, and so nothing moves."""

    def roll(self, t, axis, shift):
        result = super().roll(t, axis, shift)
        if t.size and t.shape[axis] >= 2**31:
            result[...] = t
        return result


class SliceOffsetHas31Bits(Healthy):
    """A view that starts 2^31 cells into its parent starts near the front."""

    def slice(self, t, axis, start, stop, step):
        view = super().slice(t, axis, start, stop, step)
        return wrapped_view(t, view, 2**31 * t.itemsize)


class GatherByteOffsetHas32Bits(Healthy):
    """It reads from the start of its input again after 4 GiB."""

    def gather(self, t, axis, dims, indices):
        result = super().gather(t, axis, dims, indices)
        if t.nbytes <= 2**32:
            return result
        at = list(np.indices(dims))
        at[axis] = np.reshape(indices, dims)
        return cells_of(t)[np.ravel_multi_index(at, t.shape) % (2**32 // t.itemsize)]


class TileCountsItsBytesIn32Bits(Healthy):
    """It fills only the first 4 GiB of its result."""

    def tile(self, t, counts):
        result = super().tile(t, counts)
        cells_of(result)[2**32 // t.itemsize :] = 0
        return result


class FlipLosesTheTopOfItsAxis(Healthy):
    """The bytes along an axis are counted in 32 bits, and it starts from the wrong end."""

    def flip(self, t, axis):
        view = super().flip(t, axis)
        return np.flip(view, axis) if t.shape[axis] * t.itemsize >= 2**32 else view


class WriteThroughAViewWrapsAt4GiB(Healthy):
    """A read through the view is right, and a write lands 4 GiB too early."""

    def write(self, t, at, value):
        parent = t if t.base is None else t.base
        super().write(t if t.base is None else wrapped_view(parent, t, 2**32), at, value)


# The law that meets each, the operation at fault, and the power of two in cells of one byte.
FAULTS = {
    PointwiseCountsInAFloat: ("pointwise", "pointwise", 24),
    ConcatHasOneGrid: ("concat", "concat", 26),
    TakeSizesItsOffsetsByTheResult: ("index_select", "index_select", 31),
    PadSizesItsOffsetsByTheInput: ("pad", "pad", 31),
    RollHoldsItsExtentInAnInt: ("roll", "roll", 31),
    SliceOffsetHas31Bits: ("read", "slice", 31),
    GatherByteOffsetHas32Bits: ("gather", "gather", 32),
    TileCountsItsBytesIn32Bits: ("tile", "tile", 32),
    FlipLosesTheTopOfItsAxis: ("flip", "flip", 32),
    WriteThroughAViewWrapsAt4GiB: ("write", "write", 32),
}
