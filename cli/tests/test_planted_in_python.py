"""A default run catches each fault that is planted in a Python library. This takes minutes."""

import json
import sys
from pathlib import Path

import toy_optimiser
import typed_faults
from support import ROOT, ScratchTest


class Planted(ScratchTest):
    def failure_of(self, module, fault):
        self.tool(
            *("check", "--python", f"{module.__file__}:{fault.__name__}"),
            *("--interpreter", sys.executable, "--fail-fast", "--json", "report.json"),
            *("--known", ROOT / "libraries/numpy/known"),
            status=1,
        )
        (failure,) = json.loads(Path("report.json").read_text())["failures"]
        return failure

    def test_each_that_depends_on_the_type_is_blamed_on_its_operation(self):
        for fault, operation in typed_faults.FAULTS.items():
            with self.subTest(fault.__name__):
                failure = self.failure_of(typed_faults, fault)
                self.assertEqual(failure["fault"].partition(":")[0], operation, failure["report"])

    def test_each_in_the_optimiser_is_told_to_be_one_of_fusion(self):
        for fault in toy_optimiser.FAULTS:
            with self.subTest(fault.__name__):
                self.assertIn("goes away", self.failure_of(toy_optimiser, fault)["report"])
