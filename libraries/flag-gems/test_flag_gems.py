"""FlagGems replaces PyTorch's operators, so each is held to what PyTorch does with the cells."""

import math

import numpy as np
from flag_gems_loader import as_if_on_gpu, operator

# isort: split
import torch

import tensorlaws

DTYPES = ["f32", "f16", "bf16", "i64", "u8"]
check = tensorlaws.kernel(arrays="torch", dtypes=DTYPES)
slow_check = tensorlaws.kernel(arrays="torch", dtypes=DTYPES, cases=70)
cache_check = tensorlaws.kernel(arrays="torch", dtypes=["f16", "bf16"])


def cells(argument):
    """A drawn tensor's model as PyTorch's integers, in the same memory."""
    if isinstance(argument, list):
        return [cells(item) for item in argument]
    if not hasattr(argument, "model"):
        return argument
    return torch.from_numpy(argument.model.view(f"i{argument.model.itemsize}"))


def like_pytorch(k, name, *args, module=None):
    result = k.call(as_if_on_gpu(operator(name, module)), *args)
    right = getattr(torch.ops.aten, name)(*map(cells, args)).contiguous().numpy()
    if not name.endswith("_"):
        k.expect(result, right.view(f"u{right.itemsize}"))


def draw_dims(k, least=1, most=3, **keywords):
    return [k.extent(f"n{i}", **keywords) for i in range(k.integer("rank", least, most))]


def draw_batched(k, *most):
    """One or two leading axes, drawn as their product, and then axes of at most these extents."""
    count = k.extent("batch")
    first = math.gcd(count, k.integer("split", 1, 6))
    leading = [first, count // first] if k.choice("nested", [False, True]) else [count]
    return leading + [k.extent(f"n{i}", max=n) for i, n in enumerate(most)]


def draw_axis(k, dims):
    return k.integer("dim", -len(dims), len(dims) - 1)


def with_extent(dims, dim, extent):
    return [extent if i == dim % len(dims) else n for i, n in enumerate(dims)]


def draw_scatter(k, draw, **keywords):
    dims = draw_dims(k)
    dim = draw_axis(k, dims)
    x = draw("x", dims, **keywords)
    # Two writes to one cell may land in either order, so all positions differ.
    shape = []
    for i, n in enumerate(dims):
        shape.append(k.integer(f"m{i}", 1, min(n, dims[dim] // math.prod(shape))))
    index = k.indices("index", shape, into=x, axes=[dim % len(dims)], distinct=True)
    return x, dim, index, k.input("src", shape)


def draw_subscript(k, draw, distinct, pool):
    """`x[i]`, `x[:, i]` and so on: the tensor, the subscript and the shape of what it names."""
    dims = draw_dims(k)
    dim = k.integer("dim", 0, len(dims) - 1)
    x = draw("x", dims, pool=pool, pool_axis=dim)
    negative = k.choice("from_the_end", [False, True])
    count = k.extent("count", max=dims[dim] if distinct else None)
    index = k.indices("index", [count], into=x, axes=[dim], distinct=distinct, negative=negative)
    return x, [None] * dim + [index], with_extent(dims, dim, count)


def draw_pads(k, dims, axes, most):
    sides = [(i, side) for i in range(1, axes + 1) for side in ("before", "after")]
    return [k.integer(f"{side}{i}", 0, most(dims[-i])) for i, side in sides]


@check
def test_scatter(k):
    like_pytorch(k, "scatter", *draw_scatter(k, k.input))


@check
def test_scatter_in_place(k):
    like_pytorch(k, "scatter_", *draw_scatter(k, k.inout, pool=True), module="ops.scatter")


@check
def test_gather(k):
    dims = draw_dims(k)
    dim = draw_axis(k, dims)
    x = k.input("x", dims, pool=True, pool_axis=dim % len(dims))
    shape = with_extent(dims, dim, k.extent("count"))
    like_pytorch(k, "gather", x, dim, k.indices("index", shape, into=x, axes=[dim % len(dims)]))


@check
def test_index_select(k):
    dims = draw_dims(k)
    dim = draw_axis(k, dims)
    index = k.indices("index", [k.extent("count")], below=dims[dim])
    like_pytorch(k, "index_select", k.input("x", dims), dim, index)


@check
def test_index(k):
    x, subscript, _ = draw_subscript(k, k.input, distinct=False, pool=True)
    like_pytorch(k, "index", x, subscript)


@check
def test_index_put(k):
    x, subscript, shape = draw_subscript(k, k.input, distinct=True, pool=False)
    like_pytorch(k, "index_put", x, subscript, k.input("values", shape))


@check
def test_index_put_in_place(k):
    x, subscript, shape = draw_subscript(k, k.inout, distinct=True, pool=True)
    like_pytorch(k, "index_put_", x, subscript, k.input("values", shape), module="ops.index_put")


# One type will do, since its kernel is that of the two above.
@tensorlaws.kernel(arrays="torch")
def test_index_put_impl(k):
    x, subscript, shape = draw_subscript(k, k.inout, distinct=True, pool=True)
    values = k.input("values", shape)
    like_pytorch(k, "_index_put_impl_", x, subscript, values, module="ops.index_put")


@check
def test_embedding(k):
    weight = k.input("weight", k.extents("rows dim"), pool=True)
    like_pytorch(k, "embedding", weight, k.indices("index", draw_dims(k, most=2), into=weight))


@check
def test_cat(k):
    dims = draw_dims(k)
    dim = draw_axis(k, dims)
    lengths = k.lengths("lengths", k.integer("parts", 2, 6))
    parts = [k.input(f"x{i}", with_extent(dims, dim, n)) for i, n in enumerate(lengths)]
    like_pytorch(k, "cat", parts, dim)


@check
def test_vstack(k):
    dims = draw_dims(k, most=2)
    lengths = k.lengths("lengths", k.integer("parts", 1, 6), min=1)
    like_pytorch(k, "vstack", [k.input(f"x{i}", [n, *dims]) for i, n in enumerate(lengths)])


@check
def test_roll(k):
    dims = draw_dims(k)
    like_pytorch(k, "roll", k.input("x", dims), [k.integer("shift", -9, 9)], [draw_axis(k, dims)])


@check
def test_diag(k):
    x = k.input("x", draw_dims(k, most=2, max=300))
    like_pytorch(k, "diag", x, k.integer("diagonal", -3, 3))


@check
def test_t_copy(k):
    like_pytorch(k, "t_copy", k.input("x", draw_dims(k, most=2)))


@check
def test_pixel_unshuffle(k):
    factor = k.integer("factor", 1, 3)
    dims = [*k.extents("n c"), *(k.extent(name, multiple_of=factor) for name in "hw")]
    like_pytorch(k, "pixel_unshuffle", k.input("x", dims), factor)


@check
def test_pad(k):
    dims = draw_dims(k, 2, 4)
    mode = k.choice("mode", ["constant", "reflect", "replicate", "circular"])
    pads = draw_pads(k, dims, len(dims) - 1, lambda n: min(n - (mode == "reflect"), 3))
    like_pytorch(k, "pad", k.input("x", dims), pads, mode)


@check
def test_reflection_pad2d(k):
    dims = draw_dims(k, 3, 4)
    pads = draw_pads(k, dims, 2, lambda n: min(n - 1, 3))
    like_pytorch(k, "reflection_pad2d", k.input("x", dims), pads)


@slow_check
def test_replication_pad1d(k):
    dims = draw_batched(k, 600)
    like_pytorch(k, "replication_pad1d", k.input("x", dims), draw_pads(k, dims, 1, lambda _: 3))


@slow_check
def test_replication_pad3d(k):
    dims = draw_batched(k, 3, 70, 70)
    like_pytorch(k, "replication_pad3d", k.input("x", dims), draw_pads(k, dims, 3, lambda _: 2))


@check
def test_select_scatter(k):
    dims = draw_dims(k, least=2)
    dim = draw_axis(k, dims)
    x, src = k.input("x", dims), k.input("src", np.delete(dims, dim).tolist())
    like_pytorch(k, "select_scatter", x, src, dim, k.integer("index", -dims[dim], dims[dim] - 1))


def draw_slice(k, dims):
    dim = draw_axis(k, dims)
    if k.choice("bounds", ["inside", "any"]) == "inside":
        start = k.integer("start", 0, dims[dim] - 1)
        end = k.integer("end", start + 1, dims[dim])
    else:
        start, end = (k.integer(name, -dims[dim], dims[dim] + 1) for name in ("start", "end"))
    step = k.integer("step", 1, 3)
    return with_extent(dims, dim, len(range(dims[dim])[start:end:step])), (dim, start, end, step)


@check
def test_slice_scatter(k):
    dims = draw_dims(k)
    shape, where = draw_slice(k, dims)
    like_pytorch(k, "slice_scatter", k.input("x", dims), k.input("src", shape), *where)


@check
def test_slice_backward(k):
    dims = draw_dims(k)
    shape, where = draw_slice(k, dims)
    like_pytorch(k, "slice_backward", k.input("grad", shape), dims, *where)


@slow_check
def test_tril(k):
    like_pytorch(k, "tril", k.input("x", draw_batched(k, 70, 70)), k.integer("diagonal", -3, 3))


@check
def test_triu(k):
    like_pytorch(k, "triu", k.input("x", draw_dims(k, 2, 4)), k.integer("diagonal", -3, 3))


@check
def test_triu_in_place(k):
    x = k.inout("x", draw_dims(k, 2, 4))
    like_pytorch(k, "triu_", x, k.integer("diagonal", -3, 3), module="ops.triu")


# The two below stand in for vLLM's, which pass 64-bit slots and only the outer strides.
def draw_slots(k, tokens, cache):
    layout = {"dtypes": ["i64"], "dense_from": 0}
    return k.indices("slots", [tokens], into=cache, axes=[0, 1], distinct=True, skip=-1, **layout)


def draw_tokens(k, name, dims):
    return k.input(name, dims, dense_from=1, far_stride=False)


@cache_check
def test_reshape_and_cache_flash(k):
    tokens, (pages, page, heads, dim) = k.extent("tokens", max=40), k.extents("pages page h d")
    key, value = (draw_tokens(k, name, [tokens, heads, dim]) for name in ("key", "value"))
    keys = k.inout("keys", [pages, page, heads, dim], pool=True, dense_from=1)
    values = k.inout("values", [pages, page, heads, dim], like=keys)
    slots = draw_slots(k, tokens, keys)
    write = operator("reshape_and_cache_flash", "fused.reshape_and_cache_flash")
    k.call(write, key, value, keys, values, slots, "auto", 1.0, 1.0)
    live = slots.model >= 0
    where = np.divmod(slots.model[live], page)
    keys.model[where], values.model[where] = key.model[live], value.model[live]


@cache_check
def test_concat_and_cache_mla(k):
    tokens, (pages, page) = k.extent("tokens", max=40), k.extents("pages page")
    rank, rope = k.extent("rank", max=1100), k.extent("rope", max=70)
    latent, rotary = draw_tokens(k, "kv_c", [tokens, rank]), draw_tokens(k, "k_pe", [tokens, rope])
    cache = k.inout("cache", [pages, page, rank + rope], pool=True, dense_from=2)
    slots = draw_slots(k, tokens, cache)
    write = operator("concat_and_cache_mla", "fused.concat_and_cache_mla")
    k.call(write, latent, rotary, cache, slots, "auto", torch.ones(1))
    live = slots.model >= 0
    rows = np.hstack([latent.model, rotary.model])
    cache.model[np.divmod(slots.model[live], page)] = rows[live]
