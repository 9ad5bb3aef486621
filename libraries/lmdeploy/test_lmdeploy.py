"""LMDeploy's Triton kernels that only move cells."""

import numpy as np
from lmdeploy_loader import copy_cache_blocks, fill_kv_cache, flatten_kv_cache

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16", "f32"])


def paged(k, draw, lengths, heads, dim):
    """Caches of keys and of values, and a table that gives each sequence its own pages."""
    page = k.choice("page", [1, 4, 16])  # A page is one tile, so a power of two.
    width = max(lengths) // page + 1
    dims = [len(lengths) * width + k.integer("spare", 0, 3), page, heads, dim]
    keys = draw("keys", dims, pool=True, far_stride=False)
    values = draw("values", dims, pool=True, like=keys)
    table = k.indices(
        "table", [len(lengths), width], into=keys, distinct=True, dense_from=1, far=False
    )
    return page, keys, values, table


@check
def test_fill_kv_cache(k):
    batch, heads, dim = k.extent("batch", max=65535), k.extent("heads"), k.extent("dim")
    # The grid's second axis has a row for each page of new tokens, and one more.
    new, old = k.lengths("new", batch, min=1, max=65534), k.lengths("old", batch)
    total, starts = np.add(old, new).tolist(), np.cumsum([0, *new[:-1]])
    key, value = (k.input(name, [sum(new), heads, dim], far=False) for name in ["key", "value"])
    page, keys, values, table = paged(k, k.inout, total, heads, dim)
    named = {"starts": starts, "new": new, "total": total}
    counts = [k.table(name, numbers, dense_from=0) for name, numbers in named.items()]
    k.call(fill_kv_cache, key, value, keys, values, *counts, max(new), table)
    row = np.repeat(np.arange(batch), new)
    place = np.arange(sum(new)) + (old - starts)[row]
    at = table.model[row, place // page], place % page
    keys.model[at], values.model[at] = key.model, value.model


@check
def test_flatten_kv_cache(k):
    # The grid has one more row than the batch, for the padding.
    batch, heads, dim = k.extent("batch", max=65534), k.extent("heads", max=65535), k.extent("dim")
    lengths = k.lengths("lengths", batch)
    page, keys, values, table = paged(k, k.input, lengths, heads, dim)
    # As its callers pad: to a whole page, and one more.
    size = (-(-sum(lengths) // page) + 1) * page
    layout = k.choice("layout", ["hsd", "shd"])
    counts = k.table("lengths", lengths, dense_from=0)
    flat = k.call(
        flatten_kv_cache, keys, values, counts, table, out_size=size, flatten_kv_layout=layout
    )
    row, place = np.nonzero(np.arange(max(lengths)) < np.array(lengths)[:, None])
    for out, cache in zip(flat, [keys, values], strict=True):
        model = np.zeros([size, heads, dim], cache.model.dtype)
        model[: len(row)] = cache.model[table.model[row, place // page], place % page]
        k.expect(out, model.swapaxes(0, 1) if layout == "hsd" else model)


@tensorlaws.kernel(arrays="torch", dtypes=["f16", "f32", "u8"])
def test_copy_cache_blocks(k):
    pairs, layers = k.extent("pairs", max=65535), k.extent("layers", max=65535)
    blocks, pages, width = k.extents("blocks pages width")
    # It refuses a cache that is not contiguous.
    cache = k.inout("cache", [layers, blocks, pages, width], pool=True, pool_axis=1, dense_from=0)
    ends = k.indices("ends", [2, pairs], into=cache, axes=[1], distinct=True, dense_from=1)
    k.call(copy_cache_blocks, cache.data.flatten(1, 2), 1, ends.data[0], ends.data[1], pages)
    cache.model[:, ends.model[1]] = cache.model[:, ends.model[0]]
