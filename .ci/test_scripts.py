"""Scripts that use only the library, and `Onnx.optimise`. It needs NumPy 2 and ONNX Runtime."""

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
