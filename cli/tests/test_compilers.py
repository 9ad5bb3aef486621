"""What a compiler is sent, and what is said of its faults."""

import re
import sys
from pathlib import Path

from support import ROOT, ScratchTest, cases_in

COMPILERS = """
import os, runpy
import numpy as np
import tensorlaws
NumPy = runpy.run_path({numpy!r})["Adapter"]

class Eager(NumPy):
    inside = False
    def profile(self):
        small = {{"max_argument": 31, "min_argument": -31, "wide_pads": False}}
        return {{**super().profile(), "dtypes": ["f32", "i16"], **small}}
    def compile(self, function):
        def call(*inputs):
            self.inside = True
            try:
                function(*(np.array(t) for t in inputs))
                return function(*inputs)
            finally:
                self.inside = False
        return call
    def dims(self, t):
        if self.inside: os.abort()
        return super().dims(t)
    def read(self, t, at): os.abort()

class KeepsItsFirstResult(Eager):
    def compile(self, function):
        results = []
        return lambda *inputs: (results or results.append(function(*inputs)) or results)[0]

class HasFixedShapes(Eager):
    def compile(self, function):
        shapes = []
        def call(*inputs):
            shapes.append([t.shape for t in inputs])
            if shapes[-1] != shapes[0]: raise ValueError("the shapes are fixed")
            return function(*inputs)
        return call

class KeepsItsFirstBatch(Eager):
    def compile(self, function):
        firsts = []
        def call(*inputs):
            firsts.append(function(*inputs))
            return [t[: len(first)] if t.ndim else t for t, first in zip(firsts[-1], firsts[0])]
        return call

class FlipsNothing(Eager):
    def flip(self, t, axis): return t

class ClearsItsInput(Eager):
    def compile(self, function):
        def call(*inputs):
            outputs = [np.array(t) for t in function(*inputs)]
            for t in inputs: t[...] = 0
            return outputs
        return call
    write = write_flat = assign = None

class ZeroesConstants(Eager):
    def from_values(self, dims, values):
        t = super().from_values(dims, values)
        return np.zeros_like(t) if self.inside else t

class TakesAnyAxis(Eager):
    def flip(self, t, axis): return super().flip(t, axis) if -t.ndim <= axis < t.ndim else t

class Crashes(Eager):
    def flip(self, t, axis):
        tensorlaws.attach("shape.txt", lambda path: path.write_text(str(t.shape)))
        return super().flip(t, axis) if t.size < 2 else os.abort()

class DiesAfterARoll(Eager):
    spoilt = False
    def compile(self, function):
        return os.abort() if DiesAfterARoll.spoilt else function
    def roll(self, t, axis, shift):
        DiesAfterARoll.spoilt = True
        raise ValueError("no")

class CountsSplits(Eager):
    splits = 0
    def compile(self, function):
        self.splits = 0
        return function
    def split(self, t, axis, sizes):
        self.splits += 1
        assert self.splits == 1
        return super().split(t, axis, sizes)
"""
PIECES = """{"format": "tensorlaws/1", "steps": [
  {"op": "from_values", "out": "a", "dims": [3], "values": [1, 2, 3]},
  {"op": "split", "in": "a", "out": "b", "axis": 0, "sizes": [1, 2], "piece": 0},
  {"op": "split", "in": "a", "out": "c", "axis": 0, "sizes": [1, 2], "piece": 1,
   "expect": {"values": [2, 3]}}]}"""


class Compilers(ScratchTest):
    def subject(self, name):
        Path("a.py").write_text(
            COMPILERS.format(numpy=str(ROOT / "libraries/numpy/numpy_adapter.py"))
        )
        return "--python", name if ":" in name else f"a.py:{name}", "--interpreter", sys.executable

    def caught(self, name, law="flip"):
        flags = ("--law", law, "--cases", "100", "--max-cells", "1000", "--fail-fast")
        report = self.tool("check", *self.subject(name), *flags, status=1)
        file = re.search(r"Saved:  (.*)", report)[1]
        self.tool("replay", *self.subject(name), file, status=1)
        self.tool("replay", *self.subject("Eager"), file)
        self.tool("replay", "--subject", "reference", file)
        return report, cases_in(file)[0]

    def test_a_sound_compiler_passes_with_writes_and_invalid_steps(self):
        known = ("--known", ROOT / "libraries/numpy/known")
        report = self.tool(
            "check", *self.subject("Eager"), *known, "--cases", "30", "--max-cells", "1000"
        )
        self.assertIn("Never checked: read, read_flat, observe, narrow\n", report)

    def test_a_second_call_gets_new_cells(self):
        report, case = self.caught("KeepsItsFirstResult")
        self.assertIn("second call", report)
        self.assertEqual(case["calls"], 2)

    def test_a_second_call_may_have_other_shapes_which_a_compiler_may_refuse(self):
        report, case = self.caught("KeepsItsFirstBatch")
        self.assertIn("call it first on inputs with an extent of 1 for each 2", report)
        self.assertIn("profile: changing_shapes = false", report)
        self.assertEqual((case["resize"]["was"], case["resize"]["extent"]), (1, 2))
        self.tool("replay", *self.subject("HasFixedShapes"), "tensorlaws-failures")

    def test_a_first_call_that_fails_is_shrunk_by_itself(self):
        steps = [
            {"op": "from_values", "out": "a", "dims": [1], "values": [1]},
            {"op": "flip", "in": "a", "out": "b", "axis": 0},
            {"op": "inspect", "in": "b"},
        ]
        resize = {"extent": 1, "was": 5}
        fault = self.fault_of(self.subject("FlipsNothing"), steps, calls=2, resize=resize)
        (case,) = cases_in("blamed.json")
        self.assertEqual(fault, "flip: wrong cells")
        self.assertEqual((case.get("resize"), case["steps"][0]["dims"]), (None, [2]))

    def test_inputs_are_looked_at_afterwards(self):
        report, _ = self.caught("ClearsItsInput")
        self.assertIn("# look at every cell of t0  <-- here", report)

    def test_some_sources_are_constants(self):
        report, case = self.caught("ZeroesConstants")
        self.assertIn("It also fails when every tensor is an output", report)
        self.assertTrue(case["steps"][0]["constant"])

    def test_an_invalid_step_is_the_output(self):
        report, _ = self.caught("TakesAnyAxis", "flip.refusals")
        self.assertIn("flip: wrong acceptance", report)

    def test_a_crash_is_blamed_on_its_step_and_keeps_its_attachment(self):
        report, _ = self.caught("Crashes")
        self.assertIn("flip: crash", report)
        self.assertEqual(Path(re.search(r"Also: +(.*)", report)[1]).read_text(), "(2,)")

    def test_pieces_of_one_split_share_one_call(self):
        self.assertIn(
            "1 passed", self.tool("replay", *self.subject("CountsSplits"), "-", stdin=PIECES)
        )

    def test_a_fault_of_fusion_goes_away_when_every_tensor_is_an_output(self):
        report, case = self.caught(
            f"{ROOT}/cli/tests/toy_optimiser.py:PermutesCancelByShape", "rewrite"
        )
        self.assertIn("goes away when every tensor is an output", report)
        self.assertEqual(len(case["steps"]), 4)  # A source, two permutes and a look.

    def test_a_crash_that_a_refusal_leaves_behind_is_not_laid_on_an_earlier_step(self):
        steps = [
            {"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]},
            {"op": "flip", "in": "a", "out": "b", "axis": 0},
            {"op": "roll", "in": "b", "out": "c", "axis": 0, "shift": 1},
            {"op": "inspect", "in": "c"},
        ]
        fault = self.fault_of(self.subject("DiesAfterARoll"), steps, calls=1)
        self.assertEqual(fault, "roll: wrong refusal")

    def test_a_built_in_subject_says_what_to_install(self):
        Path("jax.py").write_text("raise ModuleNotFoundError(name='jax')")
        Path("mine.py").write_text("import tensorlaws; tensorlaws.libraries.jax")
        for subject, words in [
            ("jax", "pip install jax jaxlib"),
            ("mine.py:Mine", "pip install jax jaxlib"),
            ("array-api:jax", "pip install jax"),
        ]:
            flags = ("--python", subject, "--interpreter", sys.executable)
            self.assertIn(words, self.tool("check", *flags, status=2, PYTHONPATH="."))
