"""Picks, puts and destinations: who is sent them, and what is said of their faults."""

import json
import re
import sys
from pathlib import Path

from support import ScratchTest, cases_in

ADAPTERS = """
import os
import numpy as np
from tensorlaws.libraries.numpy import Adapter as NumPy
from tensorlaws.numpy_cells import with_arrays

class Immutable(NumPy):
    write = write_flat = assign = None
    def from_values(self, dims, values):
        t = super().from_values(dims, values)
        t.flags.writeable = False
        return t

class TakesOnlyLists(NumPy):
    def subscript(self, t, items):
        assert not any(isinstance(item, dict) for item in items) or os.abort()
        return super().subscript(t, items)
    def concat(self, tensors, axis): return np.concatenate(tensors, axis)

class AppliesIntegersFirst(NumPy):
    def profile(self):
        conventions = {"integers_as_indices": "FOLLOWS" in os.environ, "index_dtypes": ["i32"]}
        return super().profile() | conventions
    def pick(self, t, items):
        key = with_arrays(items)
        assert all(a.dtype in ("?", "i4") for a in key if isinstance(a, np.ndarray)) or os.abort()
        return t[key[0]][key[1:]] if type(key[0]) is int else t[key]

class ReadsAnIndexAsDense(NumPy):
    def pick(self, t, items):
        def dense(a):
            if a.ndim != 1 or a.strides[0] != 2 * a.itemsize or a.dtype == bool: return a
            return np.lib.stride_tricks.as_strided(a, a.shape, [a.itemsize])
        t[with_arrays(items)]
        return t[with_arrays(items, dense)]

class FillsOnlyADenseDestination(NumPy):
    def stack(self, tensors, axis, out=None):
        super().stack(tensors, axis, out if out is None or out.flags.c_contiguous else None)
        return super().stack(tensors, axis) if out is None else out

class ReturnsACopy(NumPy):
    def stack(self, tensors, axis, out=None): return super().stack(tensors, axis, out).copy()

class CutsInPlace(NumPy):
    def triangle(self, t, upper, diagonal):
        result = super().triangle(t, upper, diagonal)
        return t if result.tobytes() == t.tobytes() and t.flags.writeable else result

class PutsOnACopyOfAView(NumPy):
    def put(self, t, items, source): super().put(t if t.flags.forc else t.copy(), items, source)
"""


class Requests(ScratchTest):
    def check(self, name, law, status=0, **env):
        Path("a.py").write_text(ADAPTERS)
        subject = ("--python", f"a.py:{name}", "--interpreter", sys.executable)
        flags = ("--law", law, "--cases", "400", "--max-cells", "2000", "--fail-fast")
        report = self.tool("check", *subject, *flags, "--json", "run.json", status=status, **env)
        if status != 1:
            return json.loads(Path("run.json").read_text())
        file = re.search(r"Saved:  (.*)", report)[1]
        self.tool("replay", *subject, file, status=1, **env)
        self.tool("replay", "--subject", "reference", file)
        return report, cases_in(file)[0]["steps"]

    def test_an_adapter_that_cannot_write_inherits_no_put_and_no_destination(self):
        self.check("Immutable", "concat")
        for law, reason in ("put.cells", "has no put"), ("destination", "takes a destination"):
            self.assertIn(reason, self.check("Immutable", law, status=2)["laws"][0]["reason"])

    def test_an_adapter_of_the_release_gets_its_own_forms(self):
        self.check("TakesOnlyLists", "program.*_*")

    def test_integers_count_as_indices_only_where_the_profile_says_so(self):
        self.check("AppliesIntegersFirst", "pick.cells")
        report, _ = self.check("AppliesIntegersFirst", "pick.cells", status=1, FOLLOWS="1")
        self.assertIn("integer as an index", report)

    def test_an_index_keeps_the_layout_that_its_failure_needs(self):
        _, steps = self.check("ReadsAnIndexAsDense", "pick.cells", status=1)
        (index,) = steps[1]["items"]
        # The gap after the first of two entries holds the second, so it takes three.
        self.assertEqual((index["layout"], index["dims"]), ("gappy", [3]))

    def test_a_destination_may_be_a_view_and_is_what_the_call_gives(self):
        for name in ("FillsOnlyADenseDestination", "ReturnsACopy"):
            report, steps = self.check(name, "destination.cells", status=1)
            self.assertRegex(report, r"lib.stack\(.*, out=t\d\)")
            self.assertLessEqual(len(steps), 6)

    def test_a_put_goes_through_a_view(self):
        report, steps = self.check("PutsOnACopyOfAView", "put.cells", status=1)
        self.assertIn("put: wrong cells", report)
        self.assertLessEqual(len(steps), 5)

    def test_a_triangle_that_gives_back_its_input_takes_the_blame(self):
        report, _ = self.check("CutsInPlace", "triangle.cells", status=1)
        self.assertIn("triangle: wrong cells", report)

    def test_the_coverage_names_the_rare_pairs_of_operation_and_type(self):
        pairs = self.check("NumPy", "flip.twice")["rare_pairs"]
        self.assertIn("filled", {pair["operation"] for pair in pairs})
        self.assertEqual([pair for pair in pairs if pair["operation"] == "from_values"], [])
        flags = ("--subject", "reference", "--law", "flip.twice", "--cases", "60", "--verbose")
        self.assertRegex(self.tool("check", *flags), r"Rare pairs: \w+ in \w+ \(\d+\)")
