"""Right kernels that Triton's bare interpreter gets wrong, and some faulty ones."""

import numpy as np
import pytest
import torch
import triton
import triton.language as tl

import tensorlaws


@triton.jit
def annotated(x, out, stride: tl.int64, n):
    for i in range(n):
        tl.store(out + i, tl.load(x + (i + tl.program_id(0)) * stride))


@triton.jit
def unannotated(x, out, stride, n):
    tl.store(out + tl.program_id(0), tl.load(x + tl.program_id(0) * stride))


@triton.jit
def logical(x, out, stride, n):
    i = tl.arange(0, 16).to(tl.int64)
    live = (i < n and i >= 0) and not (i > 99 or i < 0)
    tl.store(out + i, tl.load(x + i * stride, live & (tl.program_id(0) < 1)), live)


@triton.jit
def adds(x, out, stride, n):
    i = tl.arange(0, 16).to(tl.int64)
    value = tl.load(x + i * stride, i < n, other=1.0)
    tl.store(out + i, value * 1.0 + (value - value), i < n)


@triton.autotune([triton.Config({"BLOCK": 16}), triton.Config({"BLOCK": 4})], key=["n"])
@triton.jit
def tuned(x, out, stride, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK).to(tl.int64)
    tl.store(out + i, tl.load(x + i * stride, i < n), i < n)


LAUNCHES = {
    "annotated": lambda n: annotated[(1,)],
    "logical": lambda n: logical[(1,)],
    "tuned": lambda n: tuned[lambda meta: (triton.cdiv(meta["n"], meta["BLOCK"]),)],
    "unannotated": lambda n: unannotated[(n,)],
    "one_block": lambda n: tuned[(1,)],
}


@pytest.mark.parametrize("name", LAUNCHES)
@tensorlaws.kernel(arrays="torch", dtypes=["bf16", "f8e5m2", "i64"], cases=100)
def test_copy(k, name):
    n = k.extent("n", max=16)
    x, out = k.input("x", [n]), k.output("out", [n], dense_from=0)
    k.call(LAUNCHES[name](n), x, out, x.data.stride(0), n)
    out.model = x.model


@tensorlaws.kernel(arrays="torch", dtypes=["bf16"], cases=50)
def test_adds(k):
    n = k.extent("n", max=16)
    x, out = k.input("x", [n]), k.output("out", [n], dense_from=0)
    k.call(adds[(1,)], x, out, x.data.stride(0), n)
    # Arithmetic keeps the bits of a normal number alone.
    is_normal = ((x.model >> 7) + 1 & 255) > 1
    out.model = np.where(is_normal, x.model, out.data.view(torch.int16).numpy().view(np.uint16))


@triton.jit
def one_cell_each(x, out, AXIS: tl.constexpr):
    tl.store(out + tl.program_id(AXIS), tl.load(x + tl.program_id(AXIS)))


@pytest.mark.parametrize("axis", [0, 1])
@tensorlaws.kernel(arrays="torch", cases=150)
def test_long_grid(k, axis):
    n = k.extent("n")
    x, out = k.input("x", [n], dense_from=0), k.output("out", [n], dense_from=0)
    k.call(one_cell_each[(1,) * axis + (n,)], x, out, axis)
    out.model = x.model
