"""The usual alternative to the suite. Prints the cases a second of its best run."""

import itertools
import time

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

CASES = 1000


def cases_a_second() -> float:
    ran = 0

    @settings(
        max_examples=CASES, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.data())
    def permute_moves_every_cell(data: st.DataObject) -> None:
        nonlocal ran
        ran += 1
        dims = data.draw(arrays.array_shapes(min_dims=0, max_dims=4, min_side=1, max_side=4))
        axes = data.draw(st.permutations(range(len(dims))))
        tensor = data.draw(arrays.arrays(np.float32, dims))
        before, after = tensor.view(np.uint32), tensor.transpose(axes).copy().view(np.uint32)
        for at in itertools.product(*map(range, dims)):
            assert after[tuple(at[axis] for axis in axes)] == before[at]

    start = time.perf_counter()
    permute_moves_every_cell()
    return ran / (time.perf_counter() - start)


if __name__ == "__main__":
    print(max(cases_a_second() for _ in range(3)))
