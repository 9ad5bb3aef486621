"""Ten faults that need a type and a shape of a real model, written without sight of the generators.

Each asks the healthy adapter first, and so refuses just what that refuses.
"""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy
from tensorlaws.numpy_cells import with_arrays

HEAD_WIDTHS = (64, 128)


class GroupedHeadsAreTiled(Healthy):
    """An even repeat of the heads of an f16 [B, H, S, 64 or 128] tiles them instead."""

    def repeat(self, t, axis, counts):
        result = super().repeat(t, axis, counts)
        if self.dtype != np.float16 or t.ndim != 4 or result.size == 0:
            return result
        if axis % 4 == 1 and t.shape[3] in HEAD_WIDTHS and len(set(counts)) == 1:
            return np.tile(t, (1, counts[0], 1, 1))
        return result


class CachePutStaysInFirstPage(Healthy):
    """A put at one position of an f16 [B, H, S, 64 or 128] cache forgets its page of 16."""

    def put(self, t, items, source):
        if self.dtype != np.float16 or t.ndim != 4 or t.shape[3] not in HEAD_WIDTHS:
            return super().put(t, items, source)
        if t.size == 0 or t.shape[2] <= 16 or not t.flags.writeable:
            return super().put(t, items, source)
        right = t.copy()
        super().put(right, items, source)
        named = np.zeros(t.shape, bool)
        named[with_arrays(items)] = True
        positions = np.flatnonzero(named.any((0, 1, 3)))
        if len(positions) != 1 or positions[0] < 16 or not named[:, :, positions[0]].all():
            return super().put(t, items, source)
        t[:, :, positions[0] % 16] = right[:, :, positions[0]]
        return None


class RotaryHalfLosesHeadStride(Healthy):
    """Joining rank-4 f16 halves, 32 or 64 wide, reads only head 0 of a strided second half."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out=out)
        if self.dtype != np.float16 or len(tensors) != 2 or result.ndim != 4 or axis % 4 != 3:
            return result
        a, b = tensors
        if a.shape == b.shape and b.shape[3] in (32, 64) and not b.flags.c_contiguous:
            half = result[..., b.shape[3] :]
            half[...] = half[:, :1].copy()
        return result


class EmbeddingDropsLastChunk(Healthy):
    """Rows of an f16 table, a multiple of 128 wide, go in chunks of 512, and 768 loses its rest."""

    def index_select(self, t, axis, indices, out=None):
        result = super().index_select(t, axis, indices, out=out)
        if self.dtype == np.float16 and t.ndim == 2 and axis % 2 == 0:
            width = t.shape[1]
            if width > 512 and width % 128 == 0:
                result[:, width // 512 * 512 :] = 0
        return result


class MirroredImageSwapsChannels(Healthy):
    """Flipping the width, 32 or more, of a packed u8 RGB image reverses each pixel's bytes too."""

    def flip(self, t, axis):
        result = super().flip(t, axis)
        if self.dtype != np.uint8 or t.ndim not in (3, 4) or axis % t.ndim != t.ndim - 2:
            return result
        if t.shape[-1] == 3 and t.shape[-2] >= 32 and t.strides[-2:] == (3, 1):
            return result[..., ::-1]
        return result


class StereoInterleaveCrossesLanes(Healthy):
    """Stacking two i16 vectors of 1,024 samples or more as frames swaps the middle lanes."""

    def stack(self, tensors, axis, out=None):
        result = super().stack(tensors, axis, out=out)
        if self.dtype != np.int16 or len(tensors) != 2 or result.ndim != 2 or axis % 2 != 1:
            return result
        if len(result) >= 1024:
            count = len(result) // 16 * 16
            lanes = result[:count].reshape(-1, 4, 4, 2)
            result[:count] = lanes[:, [0, 2, 1, 3]].reshape(count, 2)
        return result


class WaveformReflectionRepeatsEdge(Healthy):
    """Reflecting 64 or more onto only the last axis of long f32 audio repeats its last sample."""

    def pad(self, t, before, after, mode, value):
        result = super().pad(t, before, after, mode, value)
        if self.dtype != np.float32 or mode != "reflect" or not 1 <= t.ndim <= 3:
            return result
        if any(before[:-1]) or any(after[:-1]):
            return result
        if t.shape[-1] >= 2048 and 64 <= after[-1] < t.shape[-1]:
            result[..., -after[-1] :] = t[..., ::-1][..., : after[-1]]
        return result


class QuantisedHaloHasZeroCorners(Healthy):
    """Padding just H and W of an i8 NHWC map, of 16n channels, leaves 0 in the corners."""

    def pad(self, t, before, after, mode, value):
        result = super().pad(t, before, after, mode, value)
        if self.dtype != np.int8 or mode != "constant" or t.ndim != 4 or t.size == 0:
            return result
        if before[0] or after[0] or before[3] or after[3] or t.shape[3] % 16:
            return result
        for rows in (slice(0, before[1]), slice(before[1] + t.shape[1], None)):
            for columns in (slice(0, before[2]), slice(before[2] + t.shape[2], None)):
                result[:, rows, columns] = 0
        return result


class CausalMaskLosesAWord(Healthy):
    """A square bool triangle past 64 wide is packed in words; a shift by 64 clears a full one."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if self.dtype != np.bool_ or upper or diagonal != 0 or t.ndim not in (2, 4):
            return result
        if result.size and t.shape[-2] == t.shape[-1] > 64:
            for row in range(63, t.shape[-1], 64):
                result[..., row, row - 63 : row + 1] = False
        return result


class WindowShiftCarriesIntoNextRow(Healthy):
    """Rolling the width of a square f32 [B, H, W, 32n] map, from 7 by 7, rolls H and W as one."""

    def roll(self, t, axis, shift):
        result = super().roll(t, axis, shift)
        if self.dtype != np.float32 or t.ndim != 4 or t.size == 0 or axis % 4 != 2:
            return result
        batch, height, width, channels = t.shape
        if height == width >= 7 and channels % 32 == 0 and abs(shift) < width:
            return np.roll(t.reshape(batch, -1, channels), shift, 1).reshape(t.shape)
        return result


FAULTS = {
    GroupedHeadsAreTiled: "repeat",
    CachePutStaysInFirstPage: "put",
    RotaryHalfLosesHeadStride: "concat",
    EmbeddingDropsLastChunk: "index_select",
    MirroredImageSwapsChannels: "flip",
    StereoInterleaveCrossesLanes: "stack",
    WaveformReflectionRepeatsEdge: "pad",
    QuantisedHaloHasZeroCorners: "pad",
    CausalMaskLosesAWord: "triangle",
    WindowShiftCarriesIntoNextRow: "roll",
}
