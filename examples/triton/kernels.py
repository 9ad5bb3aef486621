"""The code under test. Each kernel takes any strides, and works out its offsets in 64 bits."""

import triton
import triton.language as tl


@triton.jit
def span(axis: tl.constexpr, SIZE: tl.constexpr):
    """This program's positions along an axis of the grid."""
    return tl.program_id(axis).to(tl.int64) * SIZE + tl.arange(0, SIZE)


@triton.jit
def _write_cache(
    key, key_strides, cache, cache_strides, slots, slot_stride, tokens, page, heads, dim
):
    token, cell = span(0, 16)[:, None], span(1, 256)[None, :]
    slot = tl.load(slots + token * slot_stride, token < tokens, other=-1).to(tl.int64)
    head, at = cell // dim, cell % dim
    live = (slot >= 0) & (head < heads)
    source = token * key_strides[0] + head * key_strides[1] + at * key_strides[2]
    row = slot // page * cache_strides[0] + slot % page * cache_strides[1]
    target = row + head * cache_strides[2] + at * cache_strides[3]
    tl.store(cache + target, tl.load(key + source, live), live)


def write_cache(key, cache, slots):
    """Puts each token's key in its slot of a paged cache. A slot of -1 is padding."""
    tokens, heads, dim = key.shape
    grid = (triton.cdiv(tokens, 16), triton.cdiv(heads * dim, 256))
    _write_cache[grid](
        key, key.stride(), cache, cache.stride(), slots, slots.stride(0), tokens, *cache.shape[1:]
    )


@triton.jit
def _pad_ragged(rows, row_strides, starts, start_stride, out, cells, longest, dim):
    cell = span(0, 1024)
    sequence, step, at = cell // dim // longest, cell // dim % longest, cell % dim
    row = tl.load(starts + sequence * start_stride, cell < cells).to(tl.int64) + step
    live = (cell < cells) & (row < tl.load(starts + (sequence + 1) * start_stride, cell < cells))
    values = tl.load(rows + row * row_strides[0] + at * row_strides[1], live, other=0)
    tl.store(out + cell, values, cell < cells)


def pad_ragged(rows, starts, longest):
    """Sequence i is rows[starts[i]:starts[i + 1]]. Zeros fill each up to `longest`."""
    out = rows.new_empty(len(starts) - 1, longest, rows.shape[1])
    grid = (triton.cdiv(out.numel(), 1024),)
    _pad_ragged[grid](
        rows, rows.stride(), starts, starts.stride(0), out, out.numel(), *out.shape[1:]
    )
    return out


@triton.jit
def _im2col(image, strides, out, cells, size, down, across):
    cell = span(0, 1024)
    x, y, tap = cell % across, cell // across % down, cell // across // down
    channel, dy, dx = tap // size // size, tap // size % size, tap % size
    source = channel * strides[0] + (y + dy) * strides[1] + (x + dx) * strides[2]
    tl.store(out + cell, tl.load(image + source, cell < cells), cell < cells)


def im2col(image, size):
    """A column for each square patch of a [channels, height, width] image."""
    down, across = image.shape[1] - size + 1, image.shape[2] - size + 1
    out = image.new_empty(len(image) * size * size, down * across)
    _im2col[(triton.cdiv(out.numel(), 1024),)](
        image, image.stride(), out, out.numel(), size, down, across
    )
    return out


@triton.jit
def _pack_nibbles(weights, strides, out, out_strides, rows, pairs):
    cell = span(0, 1024)
    row, pair = cell // pairs, cell % pairs
    first = weights + row * strides[0] + 2 * pair * strides[1]
    low, high = tl.load(first, row < rows), tl.load(first + strides[1], row < rows)
    tl.store(out + row * out_strides[0] + pair * out_strides[1], low & 15 | high << 4, row < rows)


def pack_nibbles(weights, out):
    """The low 4 bits of two neighbours in a row go into one byte, the first in its low half."""
    grid = (triton.cdiv(out.numel(), 1024),)
    _pack_nibbles[grid](weights, weights.stride(), out, out.stride(), *out.shape)
