"""Times NumPy's or PyTorch's strided copies for permute_bench, on that program's own buffers.

Usage: peers.py NumPy|PyTorch DESCRIPTOR. Prints the library's version, then answers each line of
JSON on standard input with the seconds that its copies took, or null if the library cannot.
"""

import json
import mmap
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, TypedDict

CELL_BYTES = 4


class View(TypedDict):
    """A strided view of the shared memory, counted in cells."""

    dims: list[int]
    strides: list[int]
    offset: int


Copy = Callable[[], object]


def numpy_copy(numpy: Any, memory: mmap.mmap, source: View, target: View) -> Copy | None:
    def array(view: View) -> Any:
        strides = [stride * CELL_BYTES for stride in view["strides"]]
        offset = view["offset"] * CELL_BYTES
        return numpy.ndarray(view["dims"], numpy.float32, memory, offset, strides)

    return partial(array(target).__setitem__, ..., array(source))


def torch_copy(torch: Any, memory: mmap.mmap, source: View, target: View) -> Copy | None:
    if min(source["strides"]) < 0:
        return None  # PyTorch has no negative strides, and its flip allocates.

    def tensor(view: View) -> Any:
        # A storage for each view, since PyTorch takes two views of one storage for an overlap.
        cells = torch.frombuffer(memory, dtype=torch.float32, offset=view["offset"] * CELL_BYTES)
        return cells.as_strided(view["dims"], view["strides"])

    return partial(tensor(target).copy_, tensor(source))


def seconds_of(copy: Copy, repeats: int, warm_up_seconds: float) -> float:
    warm = time.perf_counter() + warm_up_seconds
    copy()
    while time.perf_counter() < warm:
        copy()
    start = time.perf_counter()
    for _ in range(repeats):
        copy()
    return time.perf_counter() - start


def main() -> None:
    name, descriptor = sys.argv[1:]
    module, prepare = {"NumPy": ("numpy", numpy_copy), "PyTorch": ("torch", torch_copy)}[name]
    library = import_module(module)
    if module == "torch":
        library.set_num_threads(1)
    # Populated, so that no page fault is timed.
    memory = mmap.mmap(int(descriptor), 0, flags=mmap.MAP_SHARED | mmap.MAP_POPULATE)
    print(library.__version__, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        copy = prepare(library, memory, request["in"], request["out"])
        seconds = seconds_of(copy, request["repeats"], request["warm_up_seconds"]) if copy else None
        print(json.dumps(seconds), flush=True)


if __name__ == "__main__":
    main()
