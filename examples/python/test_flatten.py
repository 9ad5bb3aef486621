"""The kernel of the tutorial. It has a fault, so this check fails."""

import tensorlaws


def flatten(x):
    return x.flatten(order="K")


@tensorlaws.kernel(dtypes=["f32", "u8"])
def test_flatten(k):
    rows, columns = k.extents("rows columns")
    x = k.input("x", [rows, columns])
    result = k.call(flatten, x)
    k.expect(result, x.model.reshape(-1))
