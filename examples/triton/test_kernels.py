import numpy as np
from kernels import im2col, pack_nibbles, pad_ragged, write_cache

import tensorlaws


@tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16"])
def test_cache_write(k):
    tokens, pages, page, heads, dim = k.extents("tokens pages page heads dim")
    key = k.input("key", [tokens, heads, dim])
    cache = k.inout("cache", [pages, page, heads, dim], pool=True)
    slots = k.indices("slots", [tokens], into=cache, axes=[0, 1], distinct=True, skip=-1)

    k.call(write_cache, key, cache, slots)

    live = slots.model >= 0
    cache.model[slots.model[live] // page, slots.model[live] % page] = key.model[live]


@tensorlaws.kernel(arrays="torch", dtypes=["f32", "bf16"])
def test_ragged_pad(k):
    batch, dim = k.extents("batch dim")
    lengths = np.array(k.lengths("lengths", batch))
    longest = int(lengths.max())
    k.assume(batch * longest * dim < 2**20)
    rows = k.input("rows", [lengths.sum(), dim])
    starts = k.table("starts", np.cumsum([0, *lengths]))
    padded = np.full([batch, longest, dim], k.bits(0))
    padded[np.arange(longest) < lengths[:, None]] = rows.model
    k.expect(k.call(pad_ragged, rows, starts, longest), padded)


@tensorlaws.kernel(arrays="torch", dtypes=["f32", "u8"])
def test_im2col(k):
    channels, height, width = k.extents("channels height width")
    size = k.integer("size", 1, min(height, width, 5))
    image = k.input("image", [channels, height, width])
    patches = np.lib.stride_tricks.sliding_window_view(image.model, (size, size), axis=(1, 2))
    columns = patches.transpose(0, 3, 4, 1, 2).reshape(channels * size * size, -1)
    k.expect(k.call(im2col, image, size), columns)


@tensorlaws.kernel(arrays="torch", dtypes=["u8"])
def test_pack_nibbles(k):
    rows, pairs = k.extents("rows pairs")
    weights = k.input("weights", [rows, 2 * pairs])
    out = k.output("out", [rows, pairs])
    k.call(pack_nibbles, weights, out)
    out.model = weights.model[:, 0::2] & 15 | weights.model[:, 1::2] << 4
