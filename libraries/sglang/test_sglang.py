"""SGLang's Triton kernels that only move cells."""

import numpy as np
from sglang_loader import (
    bitmask_ops,
    cache_ops,
    dsv4_store,
    mla_qk_prep,
    pack_segmented_qkv,
    pad,
    scatter_to_padded,
    shuffle_5d,
    swa_mla,
)

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])
# A pool past 2^31 elements needs int64 slots, and those are what the writers' callers pass.
WRITES = {"distinct": True, "dense_from": 0, "dtypes": ["i64"]}


@check
def test_reshape_and_cache_flash(k):
    tokens, blocks, block, heads, dim = k.extents("tokens blocks block heads dim")
    key = k.input("key", [tokens, heads, dim], dense_from=1, far=False)
    value = k.input("value", [tokens, heads, dim], dense_from=1, far=False)
    keys = k.inout("keys", [blocks, block, heads, dim], pool=True, dense_from=3, far_stride=False)
    values = k.inout("values", [blocks, block, heads, dim], pool=True, like=keys)
    slots = k.indices("slots", [tokens], into=keys, axes=[0, 1], skip=-1, **WRITES)
    k.call(cache_ops.launch_reshape_and_cache_flash, key, value, keys, values, slots)
    live = slots.model >= 0
    at = np.divmod(slots.model[live], block)
    keys.model[at], values.model[at] = key.model[live], value.model[live]


@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "u8"])
def test_gather_shuffle_5d(k):
    tokens, blocks, heads = k.extents("tokens blocks heads")
    x = k.choice("x", [8, 16])
    # The two caches have one shape, and so one pool, when a block is as long as a head.
    groups = k.extent("groups", max=4)
    keys = k.input("keys", [blocks, heads, groups, groups * x, x], pool=True, dense_from=0)
    values = k.input("values", [blocks, heads, groups, groups * x, x], pool=True, like=keys)
    slots = k.indices("slots", [tokens], into=keys, axes=[0, 3], dense_from=0)
    key, value = k.call(shuffle_5d.launch_gather_shuffle_5d_to_linear, keys, values, slots)
    block, slot = np.divmod(slots.model, groups * x)
    k.expect(key, keys.model[block, :, :, slot].reshape(tokens, heads, -1))
    k.expect(value, values.model[block, :, slot // x, :, slot % x])


@check
def test_gather_page64_kv_latent(k):
    batch, pages, dim = k.extents("batch pages dim")
    window, queries = k.extent("window", max=200), k.choice("queries", [1, 4])
    lengths = k.lengths("lengths", batch, max=200)
    cache = k.input("cache", [pages, 64, dim], pool=True, dense_from=0)
    table = k.indices("table", [batch, max(lengths) // 64 + 1], into=cache, dense_from=1, far=False)
    counts = k.table("lengths", lengths, dense_from=0)
    flat = cache.data.view(-1, 1, dim)
    latent, valid = k.call(
        swa_mla.gather_page64_kv_latent, flat, table, counts, window, queries, dim
    )
    span = -(-(window + queries - 1) // 8) * 8
    model = np.zeros([batch, span, dim], cache.model.dtype)
    for row, length in enumerate(lengths):
        at = np.arange(max(length - span, 0), length)
        model[row, : len(at)] = cache.model[table.model[row, at // 64], at % 64]
    k.expect(latent, model)
    k.expect(valid, (np.arange(span) < np.array(lengths)[:, None]).astype(np.uint8))


@tensorlaws.kernel(arrays="torch", dtypes=["u8"])
def test_dsv4_set_k_and_s(k):
    tokens, pages = k.extents("tokens pages")
    page = k.choice("page", [2, 64])
    # The wrapper asserts that all are contiguous, and views the cache as bf16.
    nope = k.input("nope", [tokens, 448], dtype="f8e4m3", dense_from=0)
    rope = k.input("rope", [tokens, 64], dtype="bf16", dense_from=0)
    scale = k.input("scale", [tokens, 7], dense_from=0)
    cache = k.inout("cache", [pages, page, 584], pool=True, dense_from=0, align=2)
    slots = k.indices("slots", [tokens], into=cache, axes=[0, 1], **WRITES)
    pack = dsv4_store.NopeFp8RopeBf16Pack(nope.data, rope.data, scale.data)
    k.call(dsv4_store._set_k_and_s_triton, cache.data.flatten(1), slots, pack, page)
    # A page holds the 576 bytes of each of its tokens, and then 8 for the scales of each.
    cells = cache.model.reshape(pages, -1)
    block, slot = np.divmod(slots.model[:, None], page)
    cells[block, slot * 576 + np.arange(576)] = np.hstack([nope.model, rope.model.view(np.uint8)])
    cells[block, page * 576 + slot * 8 + np.arange(7)] = scale.model


@check
def test_concat_mha_k(k):
    tokens, heads = k.extents("tokens heads")
    # Its caller checks that both are powers of two.
    dim, rope_dim = k.choice("dim", [1, 4, 128]), k.choice("rope_dim", [1, 4, 64])
    nope = k.input("nope", [tokens, heads, dim], dense_from=2)
    rope = k.input("rope", [tokens, 1, rope_dim], dense_from=2, far=False)
    out = k.output("out", [tokens, heads, dim + rope_dim], dense_from=2)
    k.call(mla_qk_prep.concat_and_cast_mha_k_triton, out, nope, rope)
    out.model[..., :dim], out.model[..., dim:] = nope.model, rope.model


@tensorlaws.kernel(arrays="torch", dtypes=["f32", "f16"])
def test_apply_token_bitmask(k):
    rows, vocabulary = k.extents("rows vocabulary")
    logits = k.inout("logits", [rows, vocabulary], dense_from=1, far=False)
    mask = k.input("mask", [rows, -(-vocabulary // 32)], dtype="i32", dense_from=0)
    k.call(bitmask_ops.apply_token_bitmask_inplace_triton, logits, mask)
    allowed = np.unpackbits(mask.model.view(np.uint8), axis=1, count=vocabulary, bitorder="little")
    logits.model[allowed == 0] = k.bits(-np.inf)


@check
def test_pad_draft_extend_query(k):
    batch, heads, dim = k.extents("batch heads dim")
    lengths = k.lengths("lengths", batch)
    k.assume(sum(lengths) > 0)
    query = k.input("query", [sum(lengths), heads, dim], dense_from=0)
    out = k.output("out", [batch, max(lengths), heads, dim], dense_from=0)
    counts = k.table("lengths", lengths, dense_from=0)
    starts = k.table("starts", np.cumsum([0, *lengths]), dense_from=0)
    k.call(pad.pad_draft_extend_query, query, out, counts, starts)
    out.model[np.arange(max(lengths)) < np.array(lengths)[:, None]] = query.model


def pack_segmented(k, **layout):
    kept, batch, prefix, main, heads, dim = k.extents("kept batch prefix main heads dim")
    prefixes = [k.input(f"{name}_prefix", [batch, prefix, heads, dim], **layout) for name in "qkv"]
    mains = [k.input(f"{name}_main", [batch, main, heads, dim], **layout) for name in "qkv"]
    rows = k.indices("rows", [kept], below=batch * (prefix + main), **({"dense_from": 0} | layout))
    packed = k.call(pack_segmented_qkv, *prefixes, *mains, rows)
    for out, first, second in zip(packed, prefixes, mains, strict=True):
        joint = np.concatenate([first.model, second.model], axis=1)
        k.expect(out, joint.reshape(-1, heads, dim)[rows.model])


# The sum that loses the sign of a zero also quiets a NaN.
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"], nans=False)
def test_pack_segmented_qkv(k):
    pack_segmented(k, dense_from=0, align=16)


# Apart, so that a lost sign is not blamed on a layout.
@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"], nans=False, negative_zero=False)
def test_pack_segmented_qkv_layouts(k):
    pack_segmented(k)


@check
def test_scatter_to_padded(k):
    kept, batch, length, heads, dim = k.extents("kept batch length heads dim")
    packed = k.input("packed", [kept, heads, dim])
    rows = k.indices("rows", [batch * length], into=packed, skip=-1, dense_from=0)
    padded = k.call(scatter_to_padded, packed, rows, batch, length)
    model = packed.model[rows.model]
    model[rows.model < 0] = 0
    k.expect(padded, model.reshape(batch, length, heads, dim))
