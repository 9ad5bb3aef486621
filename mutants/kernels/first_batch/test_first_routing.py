"""Sends each token to its experts' queues, in Triton."""

import numpy as np
import pytest
import torch
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "carry_forgets_older_chunks": "only one chunk is carried; needs 513+ routes, room to queue",
    "tail_filler_is_an_expert": "masked -1 is counted as 255; needs u8 ids, 256 experts, a tail",
    "token_offset_narrow": "token * stride is taken in 32 bits; needs an input row past 2^31",
    "last_column_tile_lost": "column tiles are rounded down; needs hidden over 1024 with a tail",
}

CHUNK = 256
COLUMN_BLOCK = 1024


@triton.jit
def rank_kernel(
    ids,
    ranks,
    counts,
    routes,
    topk,
    experts,
    id_strides,
    count_stride,
    EXPERTS: tl.constexpr,
    BLOCK: tl.constexpr,
    fault: tl.constexpr,
):
    expert = tl.arange(0, EXPERTS).to(tl.int64)
    carry = tl.zeros([EXPERTS], tl.int32)
    total = tl.zeros([EXPERTS], tl.int32)
    for start in range(0, routes, BLOCK):
        route = start + tl.arange(0, BLOCK).to(tl.int64)
        inside = route < routes
        at = ids + route // topk * id_strides[0] + route % topk * id_strides[1]
        chosen = tl.load(at, mask=inside, other=-1).to(tl.int64)
        if fault != "tail_filler_is_an_expert":
            chosen = tl.where(inside, chosen, -1)
        hit = (chosen[:, None] == expert[None, :]).to(tl.int32)
        before = tl.cumsum(hit, 0) - 1 + carry[None, :]
        tl.store(ranks + route, tl.sum(before * hit, 1), mask=inside)
        seen = tl.sum(hit, 0)
        total += seen
        carry = seen if fault == "carry_forgets_older_chunks" else total
    tl.store(counts + expert * count_stride, total, mask=expert < experts)


@triton.jit
def dispatch_kernel(
    x,
    ids,
    ranks,
    queues,
    routes,
    topk,
    capacity,
    hidden,
    xs,
    id_strides,
    qs,
    ROWS: tl.constexpr,
    COLS: tl.constexpr,
    fault: tl.constexpr,
):
    route = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS)
    col = tl.program_id(1).to(tl.int64) * COLS + tl.arange(0, COLS)
    inside = route < routes
    token = route // topk
    expert = tl.load(
        ids + token * id_strides[0] + route % topk * id_strides[1], mask=inside, other=0
    ).to(tl.int64)
    rank = tl.load(ranks + route, mask=inside, other=0).to(tl.int64)
    if fault == "token_offset_narrow":
        token = token.to(tl.int32)
    mask = (inside & (rank < capacity))[:, None] & (col < hidden)[None, :]
    cells = tl.load(x + (token * xs[0])[:, None] + col[None, :] * xs[1], mask=mask)
    tl.store(
        queues + (expert * qs[0] + rank * qs[1])[:, None] + col[None, :] * qs[2], cells, mask=mask
    )


def dispatch(x, ids, queues, counts, fault=None):
    """Queues fill in route order. Routes past the capacity are dropped, but still counted."""
    experts, capacity, hidden = queues.shape
    routes, topk = ids.numel(), ids.shape[1]
    ranks = torch.empty(routes, dtype=torch.int32, device=x.device)
    lanes = triton.next_power_of_2(experts)
    # Long batches get bigger chunks and tiles, so that they need few steps.
    long = routes > 4096
    chunk = min(8192, 262144 // lanes) if long else CHUNK
    rank_kernel[(1,)](
        ids,
        ranks,
        counts,
        routes,
        topk,
        experts,
        ids.stride(),
        counts.stride(0),
        lanes,
        chunk,
        fault,
    )
    cols = min(triton.next_power_of_2(hidden), COLUMN_BLOCK)
    rows = min(triton.next_power_of_2(routes), 32768 // cols)
    tiles = (
        max(1, hidden // cols) if fault == "last_column_tile_lost" else triton.cdiv(hidden, cols)
    )
    dispatch_kernel[triton.cdiv(routes, rows), tiles](
        x,
        ids,
        ranks,
        queues,
        routes,
        topk,
        capacity,
        hidden,
        x.stride(),
        ids.stride(),
        queues.stride(),
        rows,
        cols,
        fault,
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["bf16", "f32"])
def test_expert_dispatch(k, fault):
    tokens, capacity, hidden = k.extents("tokens capacity hidden")
    experts = k.extent("experts", max=256)
    topk = k.extent("topk", max=8)
    x = k.input("x", [tokens, hidden])
    ids = k.indices("ids", [tokens, topk], below=experts, dtypes=["i64", "i32", "u8"])
    queues = k.output("queues", [experts, capacity, hidden])
    counts = k.output("counts", [experts], dtype="i32")
    k.call(dispatch, x, ids, queues, counts, fault)
    for expert in range(experts):
        senders = np.nonzero(ids.model == expert)[0]
        counts.model[expert] = len(senders)
        kept = senders[:capacity]
        queues.model[expert, : len(kept)] = x.model[kept]
