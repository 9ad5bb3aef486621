"""xFormers' Triton kernels that only move cells."""

import numpy as np
from xformers_loader import grad, index_select_cat

import tensorlaws

TYPES = ["f16", "bf16", "f32", "f64"]


@tensorlaws.kernel(arrays="torch", dtypes=TYPES)
def test_index_select_cat(k):
    sources, indices = [], []
    for i in range(k.integer("sources", 1, 2)):
        picks, rows, columns = k.extents(f"picks{i} rows{i} columns{i}")
        sources.append(k.input(f"source{i}", [rows, columns], far=False))
        indices.append(
            k.indices(f"index{i}", [picks], into=sources[i], distinct=True, dense_from=0)
        )
    picked = [s.model[i.model].ravel() for s, i in zip(sources, indices, strict=True)]
    k.expect(k.call(index_select_cat, sources, indices), np.concatenate(picked))


# Its cast to float32 may change the bits of a NaN.
@tensorlaws.kernel(arrays="torch", dtypes=TYPES, nans=False)
def test_index_select_cat_backward(k):
    picks, spare, columns = k.extents("picks spare columns")
    # The forward pass has its own check, so it gets a plain source here.
    source = k.input("source", [picks + spare, columns], dense_from=0)
    index = k.indices("index", [picks], into=source, distinct=True, dense_from=0)
    incoming = k.input("incoming", [picks * columns])
    leaf = source.data.detach().requires_grad_()
    out = k.call(index_select_cat, [leaf], [index])
    model = np.zeros_like(source.model)
    if k.choice("gradient", ["given", "of a sum"]) == "given":
        (gradient,) = k.call(grad, out, leaf, incoming)
        model[index.model] = incoming.model.reshape(picks, columns)
    else:
        (gradient,) = k.call(grad, out.sum(), leaf)
        model[index.model] = k.bits(1)
    k.expect(gradient, model)
