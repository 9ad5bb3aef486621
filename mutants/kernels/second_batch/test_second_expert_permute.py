"""Send each token, and its group scales, to the rows that its experts read (Triton)."""

import numpy as np
import pytest
import torch
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "stops_at_first_dropped_choice": "-1 ends a token's list; needs a live choice after a -1",
    "aligned_row_loses_last_tile": "tiles rounded down; needs a row over a tile, a multiple of 64",
    "paired_cells_lose_odd_tail": "moves pairs; needs 16 bits, an odd row and two even pitches",
    "scale_groups_assumed_dense": "scale stride taken as 1; needs 2+ groups and strided scales",
}

TILE = 512


@triton.jit
def _scatter(
    source,
    slots,
    out,
    source_strides,
    slot_strides,
    out_strides,
    tokens,
    width,
    TOP_K: tl.constexpr,
    TOKENS: tl.constexpr,
    COLUMNS: tl.constexpr,
    fault: tl.constexpr,
):
    token = tl.program_id(0).to(tl.int64) * TOKENS + tl.arange(0, TOKENS)
    column = tl.program_id(1).to(tl.int64) * COLUMNS + tl.arange(0, COLUMNS)
    live = token < tokens
    inside = (column < width)[None, :]
    cells = token[:, None] * source_strides[0] + column[None, :] * source_strides[1]
    values = tl.load(source + cells, mask=live[:, None] & inside)
    entry = slots + token * slot_strides[0]
    for _ in tl.static_range(TOP_K):
        slot = tl.load(entry, mask=live, other=-1).to(tl.int64)
        routed = slot >= 0
        target = slot[:, None] * out_strides[0] + column[None, :] * out_strides[1]
        tl.store(out + target, values, mask=routed[:, None] & inside)
        if fault == "stops_at_first_dropped_choice":
            live = routed
        entry += slot_strides[1]


def _launch(source, source_strides, slots, out, fault):
    tokens, width = source.shape
    columns = min(triton.next_power_of_2(width), TILE)
    rows = min(triton.next_power_of_2(tokens), 32768 // columns)
    tiles = triton.cdiv(width, columns)
    if fault == "aligned_row_loses_last_tile" and width % 64 == 0:
        tiles = max(width // columns, 1)
    _scatter[triton.cdiv(tokens, rows), tiles](
        source,
        slots,
        out,
        source_strides,
        slots.stride(),
        out.stride(),
        tokens,
        width,
        TOP_K=slots.shape[1],
        TOKENS=rows,
        COLUMNS=columns,
        fault=fault,
    )


def _rows_start_on_words(tensor):
    return (
        tensor.element_size() == 2
        and tensor.stride(1) == 1
        and tensor.stride(0) % 2 == 0
        and tensor.storage_offset() % 2 == 0
        and tensor.data_ptr() % 4 == 0
    )


def permute_tokens(x, scales, slots, out, out_scales, fault=None):
    hidden = x.shape[1]
    paired = hidden > 1 and _rows_start_on_words(x) and _rows_start_on_words(out)
    if fault != "paired_cells_lose_odd_tail":
        paired = paired and hidden % 2 == 0
    if paired:
        # Two cells to a word halve the number of loads.
        x, out = (tensor[:, : hidden // 2 * 2].view(torch.int32) for tensor in (x, out))
    _launch(x, x.stride(), slots, out, fault)

    group_stride = 1 if fault == "scale_groups_assumed_dense" else scales.stride(1)
    _launch(scales, (scales.stride(0), group_stride), slots, out_scales, fault)


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["i8", "f16", "bf16", "f32"])
def test_expert_permute(k, fault):
    tokens, hidden = k.extents("tokens hidden")
    top_k = k.extent("top_k", max=8)
    rows = tokens * top_k + k.integer("spare", 0, 16)
    groups = -(-hidden // k.choice("group", [32, 128]))

    x = k.input("x", [tokens, hidden])
    scales = k.input("scales", [tokens, groups], dtype="f32")
    out = k.output("out", [rows, hidden])
    out_scales = k.output("out_scales", [rows, groups], dtype="f32")
    slots = k.indices("slots", [tokens, top_k], below=rows, distinct=True, skip=-1)
    k.call(permute_tokens, x, scales, slots, out, out_scales, fault=fault)

    token, choice = np.nonzero(slots.model >= 0)
    out.model[slots.model[token, choice]] = x.model[token]
    out_scales.model[slots.model[token, choice]] = scales.model[token]
