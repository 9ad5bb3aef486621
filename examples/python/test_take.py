"""A kernel check that needs only NumPy."""

import numpy as np

import tensorlaws


@tensorlaws.kernel(dtypes=["f32", "u8"])
def test_take(k):
    rows, picks, dim = k.extents("rows picks dim")
    table = k.input("table", [rows, dim], pool=True)
    picked = k.indices("picked", [picks], into=table, negative=True)
    k.expect(k.call(np.take, table, picked, axis=0), table.model[picked.model])
