"""PyTorch's adapter on a mock of a GPU, which notes each index out of range that a kernel meets."""

import sys
from pathlib import Path

from support import ROOT, ScratchTest

OPERATIONS = (
    "index_select",
    "gather",
    "scatter",
    "subscript",
    "replace",
    "pick",
    "put",
    "put_copy",
)
MOCK = f"""
import functools, pathlib, re
from tensorlaws.libraries import torch as torch_adapter

def noting(operation):
    @functools.wraps(operation)
    def run(self, *arguments, **out):
        try:
            return operation(self, *arguments, **out)
        except torch_adapter.Unsupported:
            raise
        except (IndexError, RuntimeError) as error:
            # A plain integer in a subscript is checked before any kernel runs.
            items = arguments[1]
            in_kernel = not isinstance(items, tuple) or {{list, dict}} & set(map(type, items))
            if in_kernel and re.search("index.* out of (DATA )?(bounds|range)", str(error)):
                pathlib.Path(__file__).with_name(operation.__name__ + ".stray").touch()
            raise
    return run

class Unguarded(torch_adapter.Adapter):
    pass

for name in {OPERATIONS}:
    setattr(Unguarded, name, noting(getattr(Unguarded, name)))

class Guarded(Unguarded):
    def __init__(self):
        super().__init__()
        self.skips_stray_indices = True
"""


class TorchDevice(ScratchTest):
    def operations_with_strays(self, adapter):
        Path("mock.py").write_text(MOCK)
        self.tool(
            *("check", "--python", f"mock.py:{adapter}", "--interpreter", sys.executable),
            *("--known", ROOT / "libraries/torch/known"),
            *("--law", "*.refusals", "--cases", "150", "--max-cells", "300"),
        )
        return {note.stem for note in Path().glob("*.stray")}

    def test_no_stray_index_reaches_the_device(self):
        self.assertEqual(self.operations_with_strays("Guarded"), set())

    def test_without_the_guard_each_operation_meets_one(self):
        self.assertEqual(self.operations_with_strays("Unguarded"), set(OPERATIONS))
