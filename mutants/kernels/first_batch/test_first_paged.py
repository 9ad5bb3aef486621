"""Writes keys and values to a paged cache, in Triton."""

import pytest
import triton
import triton.language as tl

import tensorlaws

FAULTS = {
    "page_offset_narrow": "offsets stay in the slots' type; needs i32 slots, a page past 2^31",
    "run_judged_by_ends": "a run is judged by its end slots; needs other slots between them",
    "flat_heads_skip_value": "the flat path skips value's head stride; needs only it padded",
    "tile_dropped_on_padding": "a later tile led by -1 is dropped; needs a live slot in it",
}

TOKEN_BLOCK = 64


@triton.jit
def copy_rows(src, dst, col, mask, dim, src_head, src_dim, dst_head, dst_dim, FLAT: tl.constexpr):
    if FLAT:
        src_col = col
        dst_col = col
    else:
        src_col = col // dim * src_head + col % dim * src_dim
        dst_col = col // dim * dst_head + col % dim * dst_dim
    cells = tl.load(src[:, None] + src_col[None, :], mask=mask)
    tl.store(dst[:, None] + dst_col[None, :], cells, mask=mask)


@triton.jit
def write_kernel(
    key,
    value,
    key_cache,
    value_cache,
    slots,
    tokens,
    page_size,
    width,
    dim,
    ks,
    vs,
    cs,
    slot_stride,
    FLAT: tl.constexpr,
    ROWS: tl.constexpr,
    COLS: tl.constexpr,
    fault: tl.constexpr,
):
    start = tl.program_id(0).to(tl.int64) * ROWS
    token = start + tl.arange(0, ROWS)
    col = tl.program_id(1).to(tl.int64) * COLS + tl.arange(0, COLS)
    inside = token < tokens
    slot = tl.load(slots + token * slot_stride, mask=inside, other=-1)
    if fault != "page_offset_narrow":
        slot = slot.to(tl.int64)
    first = tl.load(slots + start * slot_stride)
    live = slot >= 0
    if fault == "tile_dropped_on_padding" and (start > 0) & (first < 0):
        return

    # Prefill gives consecutive slots, whose addresses follow from the first.
    run = (first + token - start).to(slot.dtype)
    if fault == "run_judged_by_ends":
        end = tl.minimum(start + ROWS, tokens) - 1
        is_run = tl.load(slots + end * slot_stride) - first == end - start
    else:
        is_run = tl.sum((inside & (slot != run)).to(tl.int32)) == 0
    if is_run & (first >= 0):
        slot = run

    row = slot // page_size * cs[0] + slot % page_size * cs[1]
    mask = live[:, None] & (col < width)[None, :]
    copy_rows(
        key + token * ks[0], key_cache + row, col, mask, dim, ks[1], ks[2], cs[2], cs[3], FLAT
    )
    copy_rows(
        value + token * vs[0], value_cache + row, col, mask, dim, vs[1], vs[2], cs[2], cs[3], FLAT
    )


def write_cache(key, value, key_cache, value_cache, slots, fault=None):
    """The two caches share their strides. A slot of -1 is padding."""
    tokens, heads, dim = key.shape
    width = heads * dim
    flat = all(t.stride(-1) == 1 for t in (key, value, key_cache))
    tested = (key, key_cache) if fault == "flat_heads_skip_value" else (key, value, key_cache)
    flat = flat and all(t.stride(-2) == dim for t in tested)
    cols = min(triton.next_power_of_2(width), 2048)
    # Thin rows get taller tiles, so that a long batch needs few programs.
    rows = TOKEN_BLOCK if tokens <= 1024 else max(TOKEN_BLOCK, 16384 // cols)
    write_kernel[triton.cdiv(tokens, rows), triton.cdiv(width, cols)](
        key,
        value,
        key_cache,
        value_cache,
        slots,
        tokens,
        key_cache.shape[1],
        width,
        dim,
        key.stride(),
        value.stride(),
        key_cache.stride(),
        slots.stride(0),
        flat,
        rows,
        cols,
        fault,
    )


@pytest.mark.parametrize("fault", [None, *FAULTS])
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])
def test_cache_write(k, fault):
    tokens, pages, page, heads, dim = k.extents("tokens pages page heads dim")
    key = k.input("key", [tokens, heads, dim])
    value = k.input("value", [tokens, heads, dim])
    key_cache = k.inout("key_cache", [pages, page, heads, dim], pool=True)
    value_cache = k.inout("value_cache", [pages, page, heads, dim], like=key_cache)
    slots = k.indices("slots", [tokens], into=key_cache, axes=[0, 1], distinct=True, skip=-1)
    k.call(write_cache, key, value, key_cache, value_cache, slots, fault)
    live = slots.model >= 0
    where = slots.model[live] // page, slots.model[live] % page
    key_cache.model[where] = key.model[live]
    value_cache.model[where] = value.model[live]
