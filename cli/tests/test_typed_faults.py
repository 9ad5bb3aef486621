"""A default run catches each planted fault that depends on the element type."""

import json
import sys
from pathlib import Path

from support import ROOT, ScratchTest
from typed_faults import FAULTS


class TypedFaults(ScratchTest):
    def test_each_is_caught_and_blamed(self):
        for fault, operation in FAULTS.items():
            with self.subTest(fault.__name__):
                self.tool(
                    *("check", "--python", f"{ROOT}/cli/tests/typed_faults.py:{fault.__name__}"),
                    *("--interpreter", sys.executable, "--fail-fast", "--json", "report.json"),
                    *("--known", ROOT / "adapters/libraries/known/numpy"),
                    status=1,
                )
                (failure,) = json.loads(Path("report.json").read_text())["failures"]
                self.assertEqual(failure["fault"].partition(":")[0], operation, failure["report"])
