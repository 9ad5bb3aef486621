"""Pads a ragged batch with zeros, in Triton."""

import numpy as np
import pytest
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "uniform_judged_by_total": "offsets are ignored; needs unequal lengths whose mean is width",
    "left_cut_keeps_head": "a cut keeps the head, not the tail; needs left padding and a cut",
    "empty_tile_not_filled": "a tile with no token is not zeroed; needs a whole tile of padding",
    "end_offset_unit_stride": "the end is read one cell after the start; needs strided offsets",
}


@triton.jit
def pad_kernel(
    packed,
    offsets,
    out,
    batch,
    width,
    dim,
    ps,
    offset_stride,
    os,
    LEFT: tl.constexpr,
    UNIFORM: tl.constexpr,
    ROWS: tl.constexpr,
    COLS: tl.constexpr,
    fault: tl.constexpr,
):
    row = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)
    col = tl.program_id(1).to(tl.int64) * COLS + tl.arange(0, COLS)
    seq = row // width
    pos = row % width
    inside = seq < batch
    if UNIFORM:
        begin = seq * width
        end = begin + width
    else:
        at = offsets + seq * offset_stride
        step = 1 if fault == "end_offset_unit_stride" else offset_stride
        begin = tl.load(at, mask=inside, other=0).to(tl.int64)
        end = tl.load(at + step, mask=inside, other=0).to(tl.int64)
    if LEFT:
        if fault == "left_cut_keeps_head":
            end = tl.minimum(end, begin + width)
        token = end - width + pos
    else:
        token = begin + pos
    live = inside & (token >= begin) & (token < end)
    if fault == "empty_tile_not_filled" and tl.sum(live.to(tl.int32)) == 0:
        return
    wide = (col < dim)[None, :]
    cells = tl.load(
        packed + token[:, None] * ps[0] + col[None, :] * ps[1], mask=live[:, None] & wide, other=0
    )
    dst = out + (seq * os[0] + pos * os[1])[:, None] + col[None, :] * os[2]
    tl.store(dst, cells, mask=inside[:, None] & wide)


def pad(packed, offsets, out, left, fault=None):
    """An overlong sequence loses cells on the side that would be padded."""
    batch, width, dim = out.shape
    uniform = packed.shape[0] == batch * width
    if fault != "uniform_judged_by_total":
        uniform = uniform and bool((offsets[1:] - offsets[:-1] == width).all())
    cols = min(triton.next_power_of_2(dim), 2048)
    # Thin rows get taller tiles, so that a long batch needs few programs.
    rows = 128 if batch * width <= 2048 else max(128, 16384 // cols)
    pad_kernel[triton.cdiv(batch * width, rows), triton.cdiv(dim, cols)](
        packed,
        offsets,
        out,
        batch,
        width,
        dim,
        packed.stride(),
        offsets.stride(0),
        out.stride(),
        left,
        uniform,
        rows,
        cols,
        fault,
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "f32", "i64"])
def test_ragged_pad(k, fault):
    batch, width, dim = k.extents("batch width dim")
    lengths = k.lengths("lengths", batch)
    left = k.choice("left", [False, True])
    bounds = np.cumsum([0, *lengths]).tolist()
    k.assume(bounds[-1] > 0)
    packed = k.input("packed", [bounds[-1], dim])
    offsets = k.table("offsets", bounds)
    out = k.output("out", [batch, width, dim])
    k.call(pad, packed, offsets, out, left, fault)
    out.model[...] = 0
    for seq, length in enumerate(lengths):
        kept = min(length, width)
        if left:
            out.model[seq, width - kept :] = packed.model[bounds[seq + 1] - kept : bounds[seq + 1]]
        else:
            out.model[seq, :kept] = packed.model[bounds[seq] : bounds[seq] + kept]
