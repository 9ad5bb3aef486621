"""PyTorch's adapter on a mock of a GPU, where an index out of range ends the process."""

import sys
from pathlib import Path

from support import ROOT, ScratchTest

OPERATIONS = ("index_select", "gather", "scatter", "subscript", "replace")
MOCK = f"""
import os, re, torch_adapter

def asserting(operation):
    def run(self, *arguments):
        try:
            return operation(self, *arguments)
        except (IndexError, RuntimeError) as error:
            # A plain integer in a subscript is checked before any kernel runs.
            in_kernel = not isinstance(arguments[1], tuple) or list in map(type, arguments[1])
            if in_kernel and re.search("index.* out of (DATA )?(bounds|range)", str(error)):
                os.abort()
            raise
    return run

class Unguarded(torch_adapter.Adapter):
    pass

for name in {OPERATIONS}:
    setattr(Unguarded, name, asserting(getattr(Unguarded, name)))

class Guarded(Unguarded):
    def __init__(self):
        super().__init__()
        self.skips_stray_indices = True
"""


class TorchDevice(ScratchTest):
    def check(self, adapter, law, *flags, status):
        Path("mock.py").write_text(MOCK)
        self.tool(
            *("check", "--python", f"mock.py:{adapter}", "--interpreter", sys.executable),
            *("--known", ROOT / "adapters/libraries/known/torch", "--max-cells", "300"),
            *("--law", law, *flags),
            status=status,
        )

    def test_no_stray_index_reaches_the_device(self):
        for operation in OPERATIONS:
            with self.subTest(law := f"{operation}.refusals"):
                self.check("Guarded", law, status=0)
                self.check("Unguarded", law, "--fail-fast", status=1)
