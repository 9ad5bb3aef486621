"""Strip the padding, left or right, from a batch and pack its tokens end to end (Triton)."""

import numpy as np
import pytest
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "decode_judged_by_total": "tokens == batch taken as one each; needs that with an empty row",
    "search_depth_fixed": "the search always takes ten steps; needs over 1,024 sequences",
    "position_offset_in_32_bits": "position times stride wraps; needs a far token axis",
    "left_padding_from_longest": "rows end at the longest length; needs left padding and slack",
}


@triton.jit
def _pack(
    padded,
    offsets,
    out,
    padded_strides,
    out_strides,
    offset_stride,
    batch,
    row_end,
    total,
    dim,
    STEPS: tl.constexpr,
    DECODE: tl.constexpr,
    LEFT: tl.constexpr,
    TOKENS: tl.constexpr,
    COLUMNS: tl.constexpr,
    fault: tl.constexpr,
):
    token = tl.program_id(0).to(tl.int64) * TOKENS + tl.arange(0, TOKENS)
    column = tl.program_id(1).to(tl.int64) * COLUMNS + tl.arange(0, COLUMNS)
    live = token < total
    if DECODE:
        seq = token
        first = token
        end = token + 1
    else:
        # The last sequence that starts at or before the token, so empty ones are passed over.
        seq = tl.zeros([TOKENS], tl.int64)
        high = seq + batch
        for _ in tl.static_range(STEPS):
            middle = (seq + high) // 2
            before = tl.load(offsets + middle * offset_stride) <= token
            seq = tl.where(before, middle, seq)
            high = tl.where(before, high, middle)
        first = tl.load(offsets + seq * offset_stride).to(tl.int64)
        end = tl.load(offsets + (seq + 1) * offset_stride).to(tl.int64)
    position = row_end - (end - token) if LEFT else token - first
    if fault == "position_offset_in_32_bits":
        position = position.to(tl.int32)
    row = seq * padded_strides[0] + position * padded_strides[1]
    mask = live[:, None] & (column < dim)[None, :]
    values = tl.load(padded + row[:, None] + column[None, :] * padded_strides[2], mask=mask)
    target = token[:, None] * out_strides[0] + column[None, :] * out_strides[1]
    tl.store(out + target, values, mask=mask)


def pack_tokens(padded, offsets, out, left, fault=None):
    batch, width, dim = padded.shape
    total = out.shape[0]
    longest = int((offsets[1:] - offsets[:-1]).max())

    decode = total == batch
    if fault != "decode_judged_by_total":
        decode = decode and longest == 1

    columns = min(triton.next_power_of_2(dim), 4096)
    tokens = min(triton.next_power_of_2(total), 32768 // columns)
    _pack[triton.cdiv(total, tokens), triton.cdiv(dim, columns)](
        padded,
        offsets,
        out,
        padded.stride(),
        out.stride(),
        offsets.stride(0),
        batch,
        longest if fault == "left_padding_from_longest" else width,
        total,
        dim,
        STEPS=10 if fault == "search_depth_fixed" else (batch - 1).bit_length(),
        DECODE=decode,
        LEFT=left,
        TOKENS=tokens,
        COLUMNS=columns,
        fault=fault,
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "f32", "i64"])
def test_ragged_pack(k, fault):
    batch, dim = k.extents("batch dim")
    lengths = np.array(k.lengths("lengths", batch), dtype=np.int64)
    total = int(lengths.sum())
    k.assume(total > 0)
    width = int(lengths.max()) + k.integer("slack", 0, 3)
    left = k.choice("side", ["right", "left"]) == "left"

    padded = k.input("padded", [batch, width, dim])
    offsets = k.table("offsets", [0, *np.cumsum(lengths).tolist()])
    out = k.output("out", [total, dim])
    k.call(pack_tokens, padded, offsets, out, left, fault=fault)

    kept = np.arange(width) < lengths[:, None]
    out.model[...] = padded.model[kept[:, ::-1] if left else kept]
