"""One NumPy kernel, under a kernel check and under Hypothesis. Run this file to time both."""

from __future__ import annotations

import re
import subprocess
import sys
from typing import Any

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tensorlaws

# A long run, so that the rate is not that of starting a second pytest.
CASES = {"default": 2000, "small": 10_000, "hypothesis_small": 2000}
SMALL = 4


def write_cache(key: Any, cache: Any, slots: Any) -> None:
    cache[slots // cache.shape[1], slots % cache.shape[1]] = key


def check(k: tensorlaws.KernelCase, longest: int | None) -> None:
    tokens, pages, page, dim = (
        k.extent(n, max=longest) for n in ("tokens", "pages", "page", "dim")
    )
    key = k.input("key", [tokens, dim])
    cache = k.inout("cache", [pages, page, dim], pool=True)
    slots = k.indices("slots", [tokens], into=cache, axes=[0, 1], distinct=True)
    k.call(write_cache, key, cache, slots)
    cache.model.reshape(-1, dim)[slots.model] = key.model


@tensorlaws.kernel
def test_default(k: tensorlaws.KernelCase) -> None:
    check(k, None)


@tensorlaws.kernel(cases=CASES["small"])
def test_small(k: tensorlaws.KernelCase) -> None:
    check(k, SMALL)


@settings(
    max_examples=CASES["hypothesis_small"],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.data())
def test_hypothesis_small(data: st.DataObject) -> None:
    """Dense tensors only, with one run for each case, no guards and no second process."""
    pages, page, dim = (data.draw(st.integers(1, SMALL)) for _ in range(3))
    slot = st.integers(0, pages * page - 1)
    slots = np.array(data.draw(st.lists(slot, min_size=1, max_size=SMALL, unique=True)))
    key = data.draw(arrays.arrays(np.float32, (len(slots), dim)))
    cache = data.draw(arrays.arrays(np.float32, (pages, page, dim)))
    model = cache.view(np.uint32).copy()
    write_cache(key, cache, slots)
    model.reshape(-1, dim)[slots] = key.view(np.uint32)
    assert (cache.view(np.uint32) == model).all()


def main() -> None:
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "--durations=0"]
    output = subprocess.check_output([*command, __file__], text=True)
    for seconds, name in re.findall(r"([\d.]+)s call .*::test_(\w+)", output):
        print(f"{name:18}{seconds:>6} s {CASES[name] / float(seconds):6.0f} cases a second")


if __name__ == "__main__":
    main()
