"""Conch's Triton kernels that only move cells."""

import numpy as np
from conch_triton_kernels_loader import copy_blocks, reshape_and_cache

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])


@check
def test_reshape_and_cache(k):
    tokens, pages, page, dim = k.extents("tokens pages page dim")
    heads = k.extent("heads", max=65535)
    # The strict mode asserts these layouts.
    key = k.input("key", [tokens, heads, dim], dense_from=2)
    value = k.input("value", [tokens, heads, dim], like=key)
    keys = k.inout("keys", [pages, page, heads, dim], pool=True, dense_from=3)
    values = k.inout("values", [pages, page, heads, dim], pool=True, like=keys)
    slots = k.indices(
        "slots", [tokens], into=keys, axes=[0, 1], distinct=True, skip=-1, dense_from=0
    )
    k.call(reshape_and_cache, key, value, keys, values, slots, strict=True)
    live = slots.model >= 0
    at = np.divmod(slots.model[live], page)
    keys.model[at], values.model[at] = key.model[live], value.model[live]


@check
def test_copy_blocks(k):
    blocks, width = k.extents("blocks width")
    pairs, layers = k.extent("pairs", max=65535), k.integer("layers", 1, 3)
    first = k.inout("cache0", [blocks, width], pool=True, dense_from=1)
    caches = [first]
    for i in range(1, 2 * layers):
        caches.append(k.inout(f"cache{i}", [blocks, width], pool=True, like=first))
    # A pool past 2^31 elements needs int64 blocks, which is what vLLM's own operator takes.
    mapping = k.indices(
        "mapping", [pairs, 2], into=first, distinct=True, dtypes=["i64"], dense_from=1, far=False
    )
    k.call(copy_blocks, caches[:layers], caches[layers:], mapping)
    for cache in caches:
        cache.model[mapping.model[:, 1]] = cache.model[mapping.model[:, 0]]
