import numpy as np
from liger_kernel_loader import attention, embedding

import tensorlaws

check = tensorlaws.kernel(arrays="torch", dtypes=["f32", "f16", "bf16"])


@check
def test_embedding(k):
    weight = k.input("weight", k.extents("rows dim"), pool=True)
    index = k.indices("index", k.extents("batch tokens"), into=weight)
    k.expect(k.call(embedding, weight, index), weight.model[index.model])


def keeps_the_past(k, mask):
    """Its callers pass contiguous scores. It takes at most 65,535 matrices."""
    batch, heads = k.extent("batch", max=8), k.extent("heads", max=8)
    length = k.extent("length", max=200)
    scores = k.input("scores", [batch, heads, length, length], dense_from=0)
    k.expect(k.call(mask, scores), np.tril(scores.model))


@check
def test_causal_mask_forward(k):
    keeps_the_past(k, attention._mask_zero_forward)


@check
def test_causal_mask_backward(k):
    keeps_the_past(k, attention._mask_zero_backward)
