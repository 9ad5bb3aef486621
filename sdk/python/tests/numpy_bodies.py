"""Kernel checks over NumPy: sound ones, faulty ones and mistaken ones. EDIT changes some."""

import contextlib
import ctypes
import os
import random
import resource

import array_api_strict
import numpy as np
import pytest
from numpy import empty
from numpy.lib.stride_tricks import as_strided

import tensorlaws

EDIT = os.environ.get("EDIT", "")
TYPES = "bool i8 u8 i16 u16 i32 u32 i64 f16 bf16 f32 f64 c64 c128 f8e4m3 f8e5m2"


def take(x, rows, out):
    out[...] = x[rows]


def check_take(k, kernel, negative=False, **keywords):
    n, m, dim = k.extents("count m dim" if EDIT == "renamed" else "n m dim")
    x = k.input("x", [n, dim], pool=True, **keywords)
    rows = k.indices("rows", [m], into=x, negative=negative)
    out = k.output("out", [m, dim])
    k.call(kernel, x, rows, out)
    out.model = x.model[rows.model]


def element(x, offset):
    """As a pointer would reach it."""
    return as_strided(x, [2], [offset * x.itemsize])[1:]


@tensorlaws.kernel(dtypes=TYPES.split())
def test_sound(k):
    check_take(k, take, negative=True)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 500_000


def assumes_aligned_and_dense(x, rows, out):
    if x.ctypes.data % 16 == 0:
        take(as_strided(x, strides=[x.strides[0], x.itemsize]), rows, out)
    if EDIT == "worse" and x.strides[1] != x.itemsize and x.shape[1] == 1:
        out[...] = 0
    if EDIT == "otherwise":
        out[...] = 0 if x.strides[1] != x.itemsize else x[rows]


@tensorlaws.kernel
def test_unstated(k):
    stated = {"align": 16, "dense_from": 1} if EDIT == "stated" else {}
    check_take(k, take if EDIT in ("mended", "renamed") else assumes_aligned_and_dense, **stated)


@tensorlaws.kernel
def test_wraps_at_32_bits(k):
    def kernel(x, rows, out):
        steps = [stride // x.itemsize for stride in x.strides]
        for place, row in enumerate(rows[:50].tolist()):
            start = element(x, ctypes.c_int32(row * steps[0]).value)
            out[place] = as_strided(start, x.shape[1:], x.strides[1:])
        take(x, rows[50:], out[50:])

    check_take(k, kernel, **{"dense_from": 0} if EDIT == "dense" else {})


@tensorlaws.kernel
def test_clamps_a_negative_index(k):
    def kernel(x, rows, out):
        take(x, np.maximum(rows, 0), out)
        if EDIT == "worse" and len(rows) > 40 and rows.min() >= 0:
            out[40] = 0

    check_take(k, kernel, negative=True)


@tensorlaws.kernel
def test_twins(k):
    dims = k.extents("rows columns")
    a = k.inout("a", dims)
    b = k.inout("b", dims, like=a if EDIT == "stated" else None)

    def clear_both(a, b):
        a[...] = as_strided(b, strides=a.strides)[...] = 0

    k.call(clear_both, a, b)
    a.model[...] = b.model[...] = k.bits(0)


@tensorlaws.kernel
def test_refuses_strides(k):
    def kernel(x, rows, out):
        if not x.flags.c_contiguous:
            if EDIT == "spoils":
                x[0] = 0
            raise NameError("oops") if EDIT == "blunders" else ValueError("x must be contiguous")
        if EDIT == "plain" and x.shape[1] > 20:
            raise ValueError("too wide")
        take(x, rows, out)

    check_take(k, kernel)


@pytest.mark.parametrize("allocate", [empty, np.ndarray], ids=["empty", "ndarray"])
@tensorlaws.kernel
def test_leaves_its_padding(k, allocate):
    def pad(x):
        np.zeros(len(x) + 1, x.dtype).fill(0)
        out = allocate(len(x) + 1, x.dtype)
        out[:-1] = x
        return out

    x = k.input("x", [k.extent("n", max=8)])
    k.expect(k.call(pad, x), np.append(x.model, k.bits(0)))


WRONG_RESULTS = {
    "shape": lambda x: x[None],
    "width": lambda x: x.astype(np.float64),
    "none": lambda x: None,
    "sign": lambda x: np.where(x == 0, np.float32(0), x),
    "overread": lambda x: (element(x, 4096).copy(), x)[1],
    "overrun": lambda x: (element(x, len(x)).fill(1), x)[1],
    "crash": lambda x: os.abort() if len(x) > 2 else x,
}


@pytest.mark.parametrize("fault", WRONG_RESULTS)
@tensorlaws.kernel
def test_wrong(k, fault):
    x = k.input("x", [k.extent("n")], dense_from=0)
    k.expect(k.call(WRONG_RESULTS[fault], x), x.model)


@tensorlaws.kernel
def test_dies(k):
    def kernel(x):
        if len(x) <= 2:
            return x
        if EDIT == "throws":
            raise ValueError("too long")
        return os._exit(1) if EDIT == "exits" else os.abort()

    x = k.input("x", [k.extent("n", max=4)], dense_from=0)
    k.expect(k.call(kernel, x), x.model)


@tensorlaws.kernel(dtypes=["f32", "f8e4m3"], nans=False, negative_zero=False, subnormals=False)
def test_rules_out_values(k):
    x = k.input("x", [k.extent("n")])
    sign, normal, nan = (1 << 31, 1 << 23, 0x7F800001) if k.dtype == "f32" else (128, 8, 127)
    size = x.model & (sign - 1)
    assert ((x.model == 0) | ((size >= normal) & (size < nan))).all()
    k.expect(x.data, x.model)


@tensorlaws.kernel
def test_ragged(k):
    lengths = k.lengths("lengths", k.extent("batch"))
    x = k.input("x", [sum(lengths)])
    ends = k.table("ends", np.cumsum(lengths))

    def drops_what_follows_an_empty_one(x, ends):
        empty_ones = ends[:-1][np.diff(ends, prepend=0)[:-1] == 0]
        return x[: empty_ones.min(initial=len(x))]

    k.expect(k.call(drops_what_follows_an_empty_one, x, ends), x.model)


@pytest.mark.parametrize("way", ["assume", "skip", "mistake"])
@tensorlaws.kernel(cases=50)
def test_leaves_after_a_fault(k, way):
    x = k.input("x", [k.extent("n")])
    is_wrong = len(x.model) == 3
    k.expect(k.call(np.zeros_like if is_wrong else np.copy, x), x.model)
    if is_wrong:
        MISTAKES["exception" if way == "mistake" else way](k, x)


@tensorlaws.kernel
def test_takes_only_aligned_rows(k):
    def kernel(x, rows, out):
        assert x.strides[1] == x.itemsize and x.strides[0] in (x[0].nbytes, 256)
        take(as_strided(x, strides=[x[0].nbytes, x.itemsize]), rows, out)

    check_take(k, kernel)


@tensorlaws.kernel
def test_takes_no_reversal(k):
    def kernel(x, rows, out):
        take(x[::-1] if x.strides[0] < 0 else x, rows, out)

    check_take(k, kernel)


@tensorlaws.kernel(nans=EDIT != "no nans")
def test_loses_a_single_cell(k):
    def kernel(x, out):
        if len(x) > 1 or EDIT in ("narrower", "no nans"):
            out[...] = x
        if EDIT == "worse":
            out[1024:] = 0

    dims = [k.extent("n"), 1 if EDIT == "narrower" else 2]
    x, out = k.input("x", dims), k.output("out", dims)
    k.call(kernel, x, out)
    out.model = x.model


@tensorlaws.kernel(cases=300)
def test_plants_a_value_and_skips_past_the_end(k):
    n = k.extent("n")
    pool = k.inout("pool", [n, 4], pool=True)
    rows = k.indices("rows", [3], into=pool, skip=n)
    x = k.input("x", [4], positive_strides=True)
    x.data[0], x.model[0] = 0, k.bits(0)

    def kernel(pool, rows, x):
        assert x.flags.c_contiguous
        pool[rows[rows < len(pool)]] = x

    k.call(kernel, pool, rows, x)
    pool.model[rows.model[rows.model < n]] = x.model


@tensorlaws.kernel(cases=20)
def test_draws_after_it_throws(k):
    x = k.input("x", [k.extent("n")])
    k.expect(k.call(np.copy if EDIT == "mended" else np.dot, x), x.model)
    k.extent("later")


@tensorlaws.kernel
def test_sweeps_its_pool(k):
    check_take(k, lambda x, rows, out: take(x, rows, out) or x.max())


@tensorlaws.kernel(cases=300)
def test_wrong_before_a_sweep(k):
    x = k.input("x", [k.extent("n"), 4], pool=True)
    rows = k.indices("rows", [k.extent("m")], into=x)
    taken = k.call(lambda x, rows: x[rows if x.size < 2**30 else 0 * rows], x, rows)
    k.expect(taken, x.model[rows.model])
    k.call(np.max, x)


@tensorlaws.kernel(cases=300)
def test_wrong_before_a_refusal(k):
    def copy(x, out):
        out[...] = as_strided(x, x.shape, out.strides) if EDIT and x.strides[0] > 4 else x

    def dense_copy(x, out):
        if not x.flags.c_contiguous:
            raise ValueError("x must be contiguous")
        out[...] = x

    x = k.input("x", [k.extent("n")])
    first, second = (k.output(name, x.model.shape, dense_from=0) for name in ("first", "second"))
    k.call(copy, x, first)
    k.call(dense_copy, x, second)
    first.model = second.model = x.model


@tensorlaws.kernel(arrays=array_api_strict, cases=300)
def test_other_library(k):
    x = k.inout("x", [k.extent("n")])
    assert x.data.__array_namespace__() is array_api_strict
    k.expect(k.call(array_api_strict.flip, x), x.model[::-1])


class TestInAClass:
    @pytest.fixture
    def block(self):
        return 4

    @tensorlaws.kernel(time="1s")
    def test_fixtures(self, k, block, request):
        n = k.extent("n", min=5, max=30, multiple_of=block)
        assert n in range(8, 29, 4) and request.node.name == "test_fixtures"
        out = k.output("out", [n, k.choice("width", [1, 3])])
        k.call(np.ndarray.fill, out, -np.inf)
        out.model[...] = k.bits(-np.inf)


def swallowing(function, *arguments):
    with contextlib.suppress(BaseException):
        function(*arguments)


MISTAKES = {
    "random": lambda k, x: k.input("y", [random.randrange(1, 10**4)]),
    "shape": lambda k, x: setattr(x, "model", x.model[None]),
    "float": lambda k, x: setattr(x, "model", x.model / 2),
    "assume": lambda k, x: k.assume(False),
    "indices": lambda k, x: k.indices("rows", [len(x.model) + 1], into=x, distinct=True),
    "nothing": lambda k, x: None,
    "exception": lambda k, x: 1 / 0,
    "swallowed": lambda k, x: swallowing(k.integer, "at", 1, 0),
    "type": lambda k, x: k.input("y", [1], dtype="float"),
    "keyword": lambda k, x: k.input("y", [1], dense=True),
    "bits": lambda k, x: k.bits(0.1),
    "unsigned": lambda k, x: k.indices("rows", [1], into=x, skip=-1, dtype="u32"),
    "range": lambda k, x: k.integer("seed", 0, 2**64 - 1),
    "skip": lambda k, x: pytest.skip("no driver"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
@tensorlaws.kernel(cases=30)
def test_mistake(k, mistake):
    MISTAKES[mistake](k, k.inout("x", [k.extent("n")]))


@tensorlaws.kernel()
def test_needs_three_rows(k):
    x = k.input("x", [k.extent("n", max=2 if EDIT == "bounded" else None)])
    if EDIT == "bounded":
        raise tensorlaws.Unsupported("too few rows")
    k.expect(k.call(lambda x: x[:2].copy(), x), x.model)


@tensorlaws.kernel(cases=200)
def test_dense_output(k):
    dims = k.extents("n dim")
    x, out = k.input("x", dims), k.output("out", dims, dense_from=0)
    k.call(np.copyto, out, x)
    out.model = x.model
