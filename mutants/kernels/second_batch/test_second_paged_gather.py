"""Gather a window of each sequence from a paged cache into one packed tensor (Triton)."""

import numpy as np
import pytest
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "page_offset_in_table_type": "page id not widened; needs an i32 table and offsets past 2^31",
    "shift_for_any_aligned_page": "divides by a shift; needs a page of 48, 80, ... well filled",
    "short_window_in_one_page": "one lookup if no window exceeds a page; needs one that straddles",
    "heads_merged_across_gap": "heads read as one row; needs dense dim and a loose head stride",
}


@triton.jit
def _gather(
    cache,
    table,
    owners,
    offsets,
    starts,
    out,
    cache_strides,
    table_strides,
    out_strides,
    owner_stride,
    offset_stride,
    start_stride,
    total,
    page,
    dim,
    width,
    SHIFT: tl.constexpr,
    ONE_PAGE: tl.constexpr,
    MERGED: tl.constexpr,
    TOKENS: tl.constexpr,
    COLUMNS: tl.constexpr,
    fault: tl.constexpr,
):
    token = tl.program_id(0).to(tl.int64) * TOKENS + tl.arange(0, TOKENS)
    column = tl.program_id(1).to(tl.int64) * COLUMNS + tl.arange(0, COLUMNS)
    live = token < total
    seq = tl.load(owners + token * owner_stride, mask=live, other=0).to(tl.int64)
    first = tl.load(offsets + seq * offset_stride, mask=live, other=0).to(tl.int64)
    start = tl.load(starts + seq * start_stride, mask=live, other=0).to(tl.int64)
    position = start + token - first
    looked_up = start if ONE_PAGE else position
    if SHIFT >= 0:
        block = looked_up >> SHIFT
        within = position & ((1 << SHIFT) - 1)
    else:
        block = looked_up // page
        within = position % page
    entry = table + seq * table_strides[0] + block * table_strides[1]
    page_id = tl.load(entry, mask=live, other=0)
    if fault != "page_offset_in_table_type":
        page_id = page_id.to(tl.int64)
    row = page_id * cache_strides[0] + within * cache_strides[1]
    head, lane = column // dim, column % dim
    cell = column if MERGED else head * cache_strides[2] + lane * cache_strides[3]
    mask = live[:, None] & (column < width)[None, :]
    values = tl.load(cache + row[:, None] + cell[None, :], mask=mask)
    target = head * out_strides[1] + lane * out_strides[2]
    tl.store(out + token[:, None] * out_strides[0] + target[None, :], values, mask=mask)


def gather_windows(cache, table, owners, offsets, starts, out, fault=None):
    _, page, heads, dim = cache.shape
    total, width = out.shape[0], heads * dim

    can_shift = page & (page - 1) == 0
    if fault == "shift_for_any_aligned_page":
        can_shift = can_shift or page % 16 == 0

    lengths = offsets[1:] - offsets[:-1]
    reach = lengths if fault == "short_window_in_one_page" else starts % page + lengths
    one_page = int(reach.max()) <= page

    merged = cache.stride(3) == 1
    if fault != "heads_merged_across_gap":
        merged = merged and cache.stride(2) == dim

    columns = min(triton.next_power_of_2(width), 4096)
    tokens = min(triton.next_power_of_2(total), 32768 // columns)
    _gather[triton.cdiv(total, tokens), triton.cdiv(width, columns)](
        cache,
        table,
        owners,
        offsets,
        starts,
        out,
        cache.stride(),
        table.stride(),
        out.stride(),
        owners.stride(0),
        offsets.stride(0),
        starts.stride(0),
        total,
        page,
        dim,
        width,
        SHIFT=page.bit_length() - 1 if can_shift else -1,
        ONE_PAGE=one_page,
        MERGED=merged,
        TOKENS=tokens,
        COLUMNS=columns,
        fault=fault,
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32", "u8"])
def test_paged_gather(k, fault):
    seqs, pages, heads, dim = k.extents("seqs pages heads dim")
    page = k.extent("page", max=256)
    lengths = np.array(k.lengths("lengths", seqs), dtype=np.int64)
    skipped = np.array(k.lengths("skipped", seqs, max=512), dtype=np.int64)
    total = int(lengths.sum())
    k.assume(total > 0)
    blocks = -(-int((skipped + lengths).max()) // page)
    seq = np.repeat(np.arange(seqs), lengths)
    bounds = np.concatenate([[0], np.cumsum(lengths)])

    cache = k.input("cache", [pages, page, heads, dim], pool=True)
    table = k.indices("table", [seqs, blocks], into=cache)
    owners = k.table("owners", seq.tolist())
    offsets = k.table("offsets", bounds.tolist())
    starts = k.table("starts", skipped.tolist())
    out = k.output("out", [total, heads, dim])
    k.call(gather_windows, cache, table, owners, offsets, starts, out, fault=fault)

    position = skipped[seq] + np.arange(total) - bounds[seq]
    out.model[...] = cache.model[table.model[seq, position // page], position % page]
