"""Times NumPy or PyTorch for permute_bench and moves_bench, on those programs' own buffers.

Usage: peers.py NumPy|PyTorch DESCRIPTOR. Prints the library's version, then answers each line of
JSON on standard input. A request to `prepare` a move is answered with whether the library must
allocate for it. Any other gets the seconds that its copies took, or null if the library cannot.
"""

import json
import math
import mmap
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, TypedDict

from peer_moves import numpy_forms, torch_forms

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


class Move:
    """An operation of moves_bench, with its inputs and its indices made."""

    def __init__(self, library: Any, memory: mmap.mmap, request: dict[str, Any]) -> None:
        def cells(offset: int, count: int) -> Any:
            return library.frombuffer(
                memory, dtype=library.float32, count=count, offset=offset * CELL_BYTES
            )

        inputs, start = [], request["in"]
        for dims in request["shapes"]:
            inputs.append(cells(start, math.prod(dims)).reshape(dims))
            start += math.prod(dims)
        forms_of = torch_forms if library.__name__ == "torch" else numpy_forms
        self.forms = forms_of(library, request["op"], inputs, request["arguments"])
        self.out = cells(request["out"], request["cells"]).reshape(self.forms.allocating().shape)

    def seconds(self, repeats: int, warm_up_seconds: float) -> float:
        """Of the quicker form. The result is left in the output, where it is checked."""
        allocating = seconds_of(self.forms.allocating, repeats, warm_up_seconds)
        if self.forms.into is None:
            self.out[...] = self.forms.allocating()
            return allocating
        into = seconds_of(partial(self.forms.into, self.out), repeats, warm_up_seconds)
        return min(allocating, into)


def main() -> None:
    name, descriptor = sys.argv[1:]
    module, prepare = {"NumPy": ("numpy", numpy_copy), "PyTorch": ("torch", torch_copy)}[name]
    library = import_module(module)
    if module == "torch":
        library.set_num_threads(1)
    # Populated, so that no page fault is timed.
    memory = mmap.mmap(int(descriptor), 0, flags=mmap.MAP_SHARED | mmap.MAP_POPULATE)
    print(library.__version__, flush=True)
    moves: dict[str, Move] = {}
    for line in sys.stdin:
        request = json.loads(line)
        answer: object = None
        if "prepare" in request:
            move = moves[request["prepare"]] = Move(library, memory, request)
            answer = move.forms.into is None
        elif "move" in request:
            answer = moves[request["move"]].seconds(request["repeats"], request["warm_up_seconds"])
        elif copy := prepare(library, memory, request["in"], request["out"]):
            answer = seconds_of(copy, request["repeats"], request["warm_up_seconds"])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
