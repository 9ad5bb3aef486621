"""Ten faults that need a type and the shapes of a real model, written without sight of generators.

Each lets the healthy adapter judge the request first, and so refuses just what that refuses.
"""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy
from tensorlaws.numpy_cells import with_arrays


class CacheWriteWrapsInItsPage(Healthy):
    """A run put from mid-page in an f16 [B, H, S, 64 or 128] cache wraps in its page of 16."""

    def put(self, t, items, source):
        if t.dtype != np.float16 or t.ndim != 4 or t.shape[3] not in (64, 128) or t.shape[2] < 32:
            return super().put(t, items, source)
        old = t.copy()
        super().put(t, items, source)
        named = np.zeros(t.shape, bool)
        named[with_arrays(items)] = True
        run = np.flatnonzero(named.any((0, 1, 3)))
        if len(run) < 2 or run[-1] - run[0] != len(run) - 1 or not named[:, :, run].all():
            return
        page = run[0] // 16
        if run[0] % 16 and run[-1] // 16 > page:
            new = t.copy()
            t[...] = old
            for position in run:
                t[:, :, page * 16 + position % 16] = new[:, :, position]


class HeadMergeLosesTailOfOddHeads(Healthy):
    """Merging strided f16 [B, S, H, D] heads copies vectors of 64, short for D of 80, 96 or 160."""

    def reshape(self, t, dims):
        result = super().reshape(t, dims)
        if t.dtype != np.float16 or t.ndim != 4 or t.size == 0 or t.shape[3] not in (80, 96, 160):
            return result
        if result.shape[-1] == t.shape[2] * t.shape[3] and not np.may_share_memory(result, t):
            heads = t.copy()
            heads[..., t.shape[3] // 64 * 64 :] = 0
            return heads.reshape(result.shape)
        return result


class GroupedSplitRepeatsKeys(Healthy):
    """A fused f16 [B, S, q + k + v] with q > k = v, a multiple of 64, gives k in the place of v."""

    def split(self, t, axis, sizes):
        pieces = super().split(t, axis, sizes)
        if t.dtype == np.float16 and t.ndim == 3 and axis in (2, -1) and len(sizes) == 3:
            q, k, v = sizes
            if q > k == v > 0 and k % 64 == 0 and q % k == 0:
                pieces[2] = pieces[1][...]
        return pieces


class LogitRowsAreRoundedDown(Healthy):
    """A token's row of f32 [B, T, V] logits starts 8-aligned, wrong if V > 30,000 is not."""

    def select(self, t, axis, index):
        result = super().select(t, axis, index)
        if t.dtype != np.float32 or t.ndim != 3 or axis not in (1, -2) or not t.flags.c_contiguous:
            return result
        batch, tokens, words = t.shape
        if words <= 30000 or batch == 0:
            return result
        start = index % tokens * words // 8 * 8
        return t.reshape(batch, tokens * words)[:, start : start + words]


class MirrorOfPhotoSwapsChannels(Healthy):
    """Mirroring a packed u8 [H, W, 3] image of 64 by 64 or more reverses bytes, and so channels."""

    def flip(self, t, axis):
        result = super().flip(t, axis)
        if (
            t.dtype == np.uint8
            and t.ndim in (3, 4)
            and axis % t.ndim == t.ndim - 2
            and t.shape[-1] == 3
            and min(t.shape[-3:-1]) >= 64
            and t.strides[-2:] == (3, 1)
        ):
            return result[..., ::-1]
        return result


class FilterRepackSwapsTaps(Healthy):
    """Permuting i8 or f16 [16m, 16n, 3, 3] filters to OHWI or HWIO transposes the taps."""

    def permute(self, t, axes):
        result = super().permute(t, axes)
        if t.dtype in (np.int8, np.float16) and t.ndim == 4 and t.shape[2:] == (3, 3):
            order = [axis % 4 for axis in axes]
            if t.shape[0] % 16 == t.shape[1] % 16 == 0 and order in ([0, 2, 3, 1], [2, 3, 1, 0]):
                return super().permute(t.swapaxes(2, 3), axes)
        return result


class WindowShiftCarriesIntoNextRow(Healthy):
    """Rolling the width of a square f16 or f32 [B, H, W, C] map of 7-windows runs across rows."""

    def roll(self, t, axis, shift):
        result = super().roll(t, axis, shift)
        if t.dtype not in (np.float16, np.float32) or t.ndim != 4 or axis not in (2, -2):
            return result
        batch, height, width, channels = t.shape
        if t.size and height == width and width % 7 == channels % 32 == 0 and abs(shift) < width:
            return np.roll(t.reshape(batch, -1, channels), shift, 1).reshape(t.shape)
        return result


class ClassTokenShiftsLaterImages(Healthy):
    """Joining a token to f16 or f32 [B, n * n, C] patches, C >= 192, steps images by n * n rows."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out)
        if result.dtype not in (np.float16, np.float32) or result.ndim != 3 or len(tensors) != 2:
            return result
        batch, patches, width = tensors[1].shape
        if axis not in (1, -2) or tensors[0].shape[1] != 1 or width < 192 or width % 64:
            return result
        if batch > 1 and patches >= 49 and round(patches**0.5) ** 2 == patches:
            rows = result.copy().reshape(-1, width)
            for image in range(1, batch):
                start = image * patches + 1
                rows[start : start + patches] = tensors[1][image]
            result[...] = rows.reshape(result.shape)
        return result


class WaveformReflectsItsLastFullBlock(Healthy):
    """An f32 waveform of 8,000 samples or more reflects about its last whole block of 256."""

    def pad(self, t, before, after, mode, value):
        result = super().pad(t, before, after, mode, value)
        if t.dtype != np.float32 or not 1 <= t.ndim <= 3 or mode != "reflect" or t.size == 0:
            return result
        if t.shape[-1] >= 8000 and after[-1] >= 64 and not any([*before[:-1], *after[:-1]]):
            blocks = t[..., : t.shape[-1] // 256 * 256]
            tail = super().pad(blocks, before, after, mode, value)[..., -after[-1] :]
            result[..., -after[-1] :] = tail
        return result


class QuantisedLookupForgetsItsChunk(Healthy):
    """In an i8 or u8 [V >= 1024, 32n] table, a last, short chunk of 512 rows reads the first."""

    def index_select(self, t, axis, indices, out=None):
        if t.dtype in (np.int8, np.uint8) and t.ndim == 2 and axis in (0, -2):
            words, width = t.shape
            if words >= 1024 and width % 32 == 0 and all(-words <= i < words for i in indices):
                whole = words // 512 * 512
                indices = [i % words - whole if i % words >= whole else i for i in indices]
        return super().index_select(t, axis, indices, out)


FAULTS = {
    CacheWriteWrapsInItsPage: "put",
    HeadMergeLosesTailOfOddHeads: "reshape",
    GroupedSplitRepeatsKeys: "split",
    LogitRowsAreRoundedDown: "select",
    MirrorOfPhotoSwapsChannels: "flip",
    FilterRepackSwapsTaps: "permute",
    WindowShiftCarriesIntoNextRow: "roll",
    ClassTokenShiftsLaterImages: "concat",
    WaveformReflectsItsLastFullBlock: "pad",
    QuantisedLookupForgetsItsChunk: "index_select",
}
