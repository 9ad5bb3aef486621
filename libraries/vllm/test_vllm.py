"""vLLM's Triton kernels that only move cells."""

import numpy as np
import torch
from vllm_loader import cache_flash, common, copy_rows, hf3fs, qsa_store_cache_rows

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])
ONE = torch.ones(1)


def hf3fs_extents(k):
    """Tokens are the grid's second axis, and the connector moves one block of them at a time."""
    tokens, heads = k.extent("tokens", max=64), k.extent("heads", max=16)
    return tokens, k.extent("blocks"), heads, k.extent("block"), k.extent("dim", max=600)


def ragged(k):
    """Each program adds up the lengths before its own, so a large batch takes too long here."""
    lengths = k.lengths("lengths", k.extent("batch", max=16))
    k.assume(sum(lengths) > 0)
    return lengths, k.extents("heads dim")[: k.integer("rank", 1, 2)]


def layers_of(k, draw, dims):
    """One cache for each layer, all with the same strides, as the connector demands."""
    first = draw("cache0", dims, pool=True)
    rest = range(1, k.integer("layers", 1, 3))
    return [first, *(draw(f"cache{i}", dims, pool=True, like=first) for i in rest)]


def through_hf3fs(k, function, caches, buffer, slots):
    blocks, heads, block, dim = caches[0].data.shape
    pointers = torch.tensor([cache.data.data_ptr() for cache in caches])
    layout = block, heads, dim, caches[0].data.stride()
    k.call(function, pointers, blocks * block, buffer, slots.data.tolist(), *layout)


@check
def test_scatter_kv_caches(k):
    tokens, blocks, heads, block, dim = hf3fs_extents(k)
    caches = layers_of(k, k.inout, [blocks, heads, block, dim])
    source = k.input("source", [len(caches), heads, tokens, dim], dense_from=0)
    slots = k.indices("slots", [tokens], into=caches[0], axes=[0, 2], distinct=True)
    through_hf3fs(k, hf3fs.scatter_kv_caches, caches, source, slots)
    for cache, rows in zip(caches, source.model, strict=True):
        cache.model[slots.model // block, :, slots.model % block] = rows.swapaxes(0, 1)


@check
def test_gather_kv_caches(k):
    tokens, blocks, heads, block, dim = hf3fs_extents(k)
    caches = layers_of(k, k.input, [blocks, heads, block, dim])
    out = k.output("out", [len(caches), heads, tokens, dim], dense_from=0)
    slots = k.indices("slots", [tokens], into=caches[0], axes=[0, 2])
    through_hf3fs(k, hf3fs.gather_kv_caches, caches, out, slots)
    for layer, cache in enumerate(caches):
        out.model[layer] = cache.model[slots.model // block, :, slots.model % block].swapaxes(0, 1)


@check
def test_reshape_and_cache_flash(k):
    tokens, blocks, block, heads, dim = k.extents("tokens blocks block heads dim")
    key = k.input("key", [tokens, heads, dim], dense_from=1)
    value = k.input("value", [tokens, heads, dim], dense_from=1)
    keys = k.inout("keys", [blocks, block, heads, dim], pool=True, dense_from=3)
    values = k.inout("values", [blocks, block, heads, dim], pool=True, like=keys)
    slots = k.indices(
        "slots", [tokens], into=keys, axes=[0, 1], distinct=True, skip=-1, dense_from=0
    )
    write = cache_flash.triton_reshape_and_cache_flash
    k.call(write, key, value, keys, values, slots, "auto", ONE, ONE)
    live = slots.model >= 0
    at = np.divmod(slots.model[live], block)
    keys.model[at], values.model[at] = key.model[live], value.model[live]


@check
def test_reshape_and_cache_flash_diffkv(k):
    tokens, blocks, block, dim, dim_v = k.extents("tokens blocks block dim dim_v")
    heads = k.extent("heads", max=65535)
    key = k.input("key", [tokens, heads, dim], dense_from=1)
    value = k.input("value", [tokens, heads, dim_v], dense_from=1)
    cache = k.inout("cache", [blocks, block, heads, dim + dim_v], pool=True, dense_from=3)
    slots = k.indices(
        "slots", [tokens], into=cache, axes=[0, 1], distinct=True, skip=-1, dense_from=0
    )
    write = cache_flash.triton_reshape_and_cache_flash_diffkv
    k.call(write, key, value, cache, slots, "auto", ONE, ONE)
    live = slots.model >= 0
    both = np.concatenate([key.model, value.model], axis=2)
    cache.model[np.divmod(slots.model[live], block)] = both[live]


@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32", "u8"])
def test_pack_seq(k):
    lengths, row = ragged(k)
    x = k.input("x", [sum(lengths), *row], dense_from=0)
    pad = k.choice("pad", [0, 7])
    packed = k.call(common.pack_seq_triton, x, k.table("lengths", lengths, dense_from=0), pad)
    model = np.full([len(lengths), max(lengths), *row], k.bits(pad))
    model[np.arange(max(lengths)) < np.array(lengths)[:, None]] = x.model
    k.expect(packed, model)


@tensorlaws.kernel(arrays="torch", dtypes=["i32", "f16", "f32"])
def test_unpack_seq(k):
    lengths, row = ragged(k)
    packed = k.input("packed", [len(lengths), max(lengths), *row], dense_from=0)
    x = k.call(common.unpack_seq_triton, packed, k.table("lengths", lengths, dense_from=0))
    k.expect(x, packed.model[np.arange(max(lengths)) < np.array(lengths)[:, None]])


@tensorlaws.kernel(arrays="torch", dtypes=["bf16", "f32", "u8"])
def test_copy_expert_rows(k):
    pairs, experts, spares, width = k.extents("pairs experts spares width")
    # Its docstring says that expert weights are contiguous.
    source = k.input("source", [spares, width], pool=True, dense_from=0)
    target = k.inout("target", [experts, width], pool=True, dense_from=0)
    reads = k.indices("reads", [pairs], into=source, dtypes=["i32"])
    writes = k.indices("writes", [pairs], into=target, distinct=True, dtypes=["i32"])
    k.call(copy_rows, [target], writes.data.tolist(), [source], reads.data.tolist())
    target.model[writes.model] = source.model[reads.model]


@check
def test_qsa_store_cache_rows(k):
    tokens, pages, page = k.extents("tokens pages page")
    # It counts slots in 32 bits, and a far pool of narrower rows would have 2^31 of them.
    width = k.extent("width", min=4)
    rows = k.input("rows", [tokens, width], far=False)
    cache = k.inout("cache", [pages, page, 1, width], pool=True, far_stride=False)
    # A pool past 2^31 elements needs int64 slots, and those are what its caller passes.
    slots = k.indices(
        "slots",
        [tokens],
        into=cache,
        axes=[0, 1],
        distinct=True,
        skip=-1,
        dense_from=0,
        dtypes=["i64"],
    )
    k.call(qsa_store_cache_rows, cache, slots, rows)
    live = slots.model >= 0
    cache.model[slots.model[live] // page, slots.model[live] % page, 0] = rows.model[live]
