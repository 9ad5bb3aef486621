"""Ten faults that need a type and a shape of a real model, written without sight of generators."""

import numpy as np

from tensorlaws.libraries.numpy import Adapter as Healthy


class GroupedHeadsAssumeAPowerOfTwo(Healthy):
    """An f16 [B, kv, S, D] repeated 3, 5, 6 or 7 times by head finds its source with a shift."""

    def repeat(self, t, axis, counts):
        result = super().repeat(t, axis, counts)
        if (
            t.dtype == np.float16
            and t.ndim == 4
            and axis % 4 == 1
            and t.shape[1] >= 2
            and t.shape[3] in (64, 128, 256)
            and len(set(counts)) == 1
            and counts[0] in (3, 5, 6, 7)
        ):
            heads = np.arange(result.shape[1]) >> int(counts[0]).bit_length()
            result[...] = t[:, heads]
        return result


class WaveformReflectionRepeatsTheLastSample(Healthy):
    """An f32 waveform, reflected by half an FFT window at each end, repeats its last sample."""

    def pad(self, t, before, after, mode, value):
        result = super().pad(t, before, after, mode, value)
        if (
            t.dtype == np.float32
            and mode == "reflect"
            and 1 <= t.ndim <= 3
            and t.shape[-1] >= 4000
            and not any(before[:-1])
            and not any(after[:-1])
            and 128 <= before[-1] == after[-1] <= 2048
        ):
            result[..., -after[-1] :] = t[..., ::-1][..., : after[-1]]
        return result


class ShiftedWindowWrapsIntoTheNextRow(Healthy):
    """An f16 Swin map [B, H, H, C], rolled back along its width, wraps into the next row."""

    def roll(self, t, axis, shift):
        result = super().roll(t, axis, shift)
        if (
            t.dtype == np.float16
            and t.ndim == 4
            and axis % 4 == 2
            and t.size
            and t.shape[1] == t.shape[2] >= 14
            and t.shape[3] % 32 == 0
            and -6 <= shift < 0
        ):
            tokens = t.reshape(t.shape[0], -1, t.shape[3])
            result[...] = np.roll(tokens, shift, 1).reshape(t.shape)
        return result


class QuantisedEmbeddingOffsetHasSixteenBits(Healthy):
    """A lookup in an i8 table [V, D] of narrow rows keeps each row's byte offset in 16 bits."""

    def index_select(self, t, axis, indices, out=None):
        hit = (
            t.dtype == np.int8
            and t.ndim == 2
            and axis in (0, -2)
            and t.shape[1] in (16, 32, 64, 128)
            and t.size > 1 << 16
        )
        table = t.copy() if hit else t  # The destination may overlap the table.
        result = super().index_select(t, axis, indices, out)
        if hit:
            rows = np.array(indices, np.int64) % t.shape[0]
            result[...] = table[rows % ((1 << 16) // t.shape[1])]
        return result


class ImageToPlanesSwapsRedAndBlueInTheTail(Healthy):
    """A u8 RGB image, from HWC to CHW, has red and blue swapped past a row's last block of 32."""

    def permute(self, t, axes):
        result = super().permute(t, axes)
        if (
            t.dtype == np.uint8
            and [axis % t.ndim for axis in axes] in ([2, 0, 1], [0, 3, 1, 2])
            and t.shape[-1] == 3
            and min(t.shape[-3:-1]) >= 64
            and t.shape[-2] % 32
        ):
            tail = t.shape[-2] // 32 * 32
            wrong = result.copy()
            wrong[..., tail:] = result[..., ::-1, :, tail:]
            return wrong
        return result


class FusedProjectionTakesValuesFromTheKeys(Healthy):
    """An f16 fused QKV with fewer key heads than query heads, split, starts V where K starts."""

    def split(self, t, axis, sizes):
        pieces = super().split(t, axis, sizes)
        if (
            t.dtype == np.float16
            and t.ndim in (2, 3)
            and axis % t.ndim == t.ndim - 1
            and len(sizes) == 3
            and sizes[0] > sizes[1] == sizes[2] >= 64
            and sizes[1] % 64 == 0
            and sizes[0] % sizes[1] == 0
        ):
            pieces[2] = pieces[1]
        return pieces


class TargetLogitAssumesAPaddedVocabulary(Healthy):
    """A gather of one f32 logit a row takes the rows to be a multiple of 8 cells apart."""

    def gather(self, t, axis, dims, indices):
        result = super().gather(t, axis, dims, indices)
        if (
            t.dtype == np.float32
            and t.ndim in (2, 3)
            and axis % t.ndim == t.ndim - 1
            and t.size
            and t.shape[-1] >= 8000
            and t.shape[-1] % 8
            and list(dims) == [*t.shape[:-1], 1]
        ):
            vocabulary = t.shape[-1]
            starts = np.arange(result.size) * (vocabulary + -vocabulary % 8)
            places = starts + np.array(indices, np.int64) % vocabulary
            result[...] = t.take(places, mode="clip").reshape(result.shape)
        return result


class CausalMaskForgetsPartOfTheCache(Healthy):
    """A bool causal mask [B, 1, Q, past + Q] rounds the past down to whole blocks of 16."""

    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        if (
            t.dtype == np.bool_
            and t.ndim == 4
            and t.shape[1] == 1
            and t.shape[2] >= 2
            and not upper
            and diagonal == t.shape[3] - t.shape[2] >= 32
        ):
            return super().triangle(t, upper, diagonal // 16 * 16)
        return result


class SpectrogramTransposeDropsTheNyquistBin(Healthy):
    """A c64 spectrogram [B, 2^k + 1, frames], turned frames first, has zeros in its last bin."""

    def transpose(self, t, a, b):
        result = super().transpose(t, a, b)
        if (
            t.dtype == np.complex64
            and t.ndim == 3
            and {a % 3, b % 3} == {1, 2}
            and t.shape[1] in (129, 257, 513, 1025, 2049)
            and t.shape[2] >= 16
        ):
            result = result.copy()
            result[..., -1] = 0
        return result


class ClassTokenJoinReadsTheFirstImage(Healthy):
    """An f16 [B, 1, D] joined before [B, n * n, D] gives each image the first one's last patch."""

    def concat(self, tensors, axis, out=None):
        result = super().concat(tensors, axis, out)
        if len(tensors) == 2 and result.dtype == np.float16 and result.ndim == 3 and axis % 3 == 1:
            token, patches = tensors
            if (
                token.shape[1] == 1
                and patches.shape[0] >= 2
                and patches.shape[1] in (49, 64, 144, 196, 256, 576)
                and patches.shape[2] >= 128
                and patches.shape[2] % 64 == 0
            ):
                result[1:, -1] = patches[0, -1]
        return result


FAULTS = {
    GroupedHeadsAssumeAPowerOfTwo: "repeat",
    WaveformReflectionRepeatsTheLastSample: "pad",
    ShiftedWindowWrapsIntoTheNextRow: "roll",
    QuantisedEmbeddingOffsetHasSixteenBits: "index_select",
    ImageToPlanesSwapsRedAndBlueInTheTail: "permute",
    FusedProjectionTakesValuesFromTheKeys: "split",
    TargetLogitAssumesAPaddedVocabulary: "gather",
    CausalMaskForgetsPartOfTheCache: "triangle",
    SpectrogramTransposeDropsTheNyquistBin: "transpose",
    ClassTokenJoinReadsTheFirstImage: "concat",
}
