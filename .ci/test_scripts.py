"""Scripts that use only the library, and the base `Onnx`. It needs NumPy 2 and ONNX Runtime."""

import json
import sys
from pathlib import Path

from support import ScratchTest

BENT = """
import os
import numpy
from numpy import *
from numpy import __array_api_version__, __array_namespace_info__

def bent(function):
    def call(*arguments, **named):
        result = function(*arguments, **named)
        return result if os.environ.get("MENDED") else result * 0
    return call

flip, take, concat, pad = map(bent, (numpy.flip, numpy.take, numpy.concat, numpy.pad))
"""
TOOLS = """
import os
import onnx
import tensorlaws

def without_perm(model):
    for node in model.graph.node:
        if node.op_type == "Transpose" and not os.environ.get("MENDED"):
            del node.attribute[:]
    model.graph.ClearField("value_info")
    return model

class Idle(tensorlaws.libraries.onnxruntime.Adapter):
    def optimise(self, model):
        return model

class Careless(Idle):
    def optimise(self, model):
        return without_perm(model)
"""
RUNTIMES = """
import os
import numpy
import onnx
import tensorlaws
from onnx.reference import ReferenceEvaluator

class Oldest(tensorlaws.Onnx):
    opset = 13

    def run(self, model, inputs):
        onnx.checker.check_model(model, full_check=True)
        return ReferenceEvaluator(model).run(None, inputs)

class Unsigned(Oldest):
    def run(self, model, inputs):
        if not os.environ.get("MENDED"):
            indices = {name: a for name, a in inputs.items() if a.dtype.kind == "i"}
            inputs = inputs | {name: numpy.array(a.clip(0)) for name, a in indices.items()}
        return super().run(model, inputs)

class Stale(Oldest):
    model = None

    def run(self, model, inputs):
        shapes = [array.shape for array in inputs.values()]
        if model is not self.model or shapes == self.shapes:
            self.model, self.shapes, self.outputs = model, shapes, super().run(model, inputs)
        return self.outputs
"""


class Scripts(ScratchTest):
    def check(self, adapter, law, *flags, status):
        subject = ("--python", adapter, "--interpreter", sys.executable, "--json", "report.json")
        limits = ("--law", law, "--cases", "500", "--max-cells", "200")
        return self.tool("check", *subject, *limits, *flags, status=status)

    def assert_each_script_shows_its_defect(self):
        for failure in json.loads(Path("report.json").read_text())["failures"]:
            script = Path(failure["file"]).with_suffix(".repro.py")
            self.assertNotRegex(script.read_text(), r"import tensorlaws|from tensorlaws|runpy")
            self.assertEqual(self.run_command(sys.executable, "-B", script).returncode, 1)
            mended = self.run_command(sys.executable, "-B", script, MENDED="1")
            self.assertEqual(mended.returncode, 0, script.read_text() + mended.stderr)

    def test_a_library_of_the_array_api(self):
        Path("bent.py").write_text(BENT)
        for law in ("flip.step", "index_select.cells", "concat.cells", "pad.cells"):
            with self.subTest(law):
                self.check("array-api:bent", law, "--dtype", "f32", "--fail-fast", status=1)
                self.assert_each_script_shows_its_defect()

    def test_an_optimiser_answers_for_its_own_defects_alone(self):
        Path("tools.py").write_text(TOOLS)
        self.check("onnxruntime", "where", "--known", "none", "--fail-fast", status=1)
        report = self.check("tools.py:Idle", "where", "--known", "none", status=0)
        self.assertIn("without the optimiser too", report)
        report = self.check("tools.py:Careless", "permute.cells", "--fail-fast", status=1)
        self.assertRegex(report, r"(?s)The model:.*= Transpose")
        self.assert_each_script_shows_its_defect()

    def test_a_script_feeds_the_indices_that_are_inputs(self):
        Path("runtimes.py").write_text(RUNTIMES)
        flags = ("--dtype", "f32", "--everyday", "--fail-fast")
        report = self.check("runtimes.py:Unsigned", "pick.cells", *flags, status=1)
        self.assertIn("option indices=input", report)
        self.assert_each_script_shows_its_defect()

    def test_one_model_serves_other_extents_only_if_they_are_symbolic(self):
        Path("runtimes.py").write_text(RUNTIMES)
        stale = ("runtimes.py:Stale", "flip.step", "--everyday", "--fail-fast", "--option")
        self.check(*stale, "extents=static", status=0)
        self.assertIn("second call", self.check(*stale, "extents=symbolic", status=1))

    def test_every_spelling_keeps_to_the_oldest_opset(self):
        Path("runtimes.py").write_text(RUNTIMES)
        report = self.check("runtimes.py:Oldest", "rewrite.pair", "--everyday", status=0)
        self.assertIn("Trilu came with opset 14", report)
