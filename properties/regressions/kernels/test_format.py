"""The check that draws the cases of format.json. FAULTY=1 makes it fail on each."""

import os

import numpy as np

import tensorlaws


def take(x, rows):
    return x[rows][:, ::-1] if os.environ.get("FAULTY") else x[rows]


@tensorlaws.kernel(dtypes=["f32", "i16"])
def test_take(k):
    n, dim = k.extents("n dim")
    x = k.input("x", [n, dim], pool=True)
    rows = k.indices("rows", [k.choice("count", [1, 2])], into=x, dtypes=["i64"])
    k.expect(k.call(take, x, rows), np.take(x.model, rows.model, axis=0))
