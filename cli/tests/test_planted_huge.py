"""Each fault that needs a huge tensor is caught, shrunk and replayed. This needs 14 GiB."""

import json
import math
import re
import sys
from pathlib import Path

from support import ROOT, ScratchTest

FILE = ROOT / "mutants/python/huge_faults.py"
FAULTS = re.findall(r'(\w+): \("(\w+)", "(\w+)", (\d+)\)', FILE.read_text())


class PlantedTest(ScratchTest):
    def assert_caught(self, fault, law, operation, exponent, *flags):
        subject = ("--python", f"{FILE}:{fault}", "--interpreter", sys.executable)
        self.tool(
            *("check", *subject, "--law", f"huge.{law}", *flags),
            *("--known", "none", "--fail-fast", "--json", "report.json"),
            status=1,
        )
        (failure,) = json.loads(Path("report.json").read_text())["failures"]
        report = failure["report"]
        self.assertEqual(failure["fault"], f"{operation}: wrong cells", report)
        self.assertTrue(failure["shrunk"] and failure["recorded"], report)
        shapes = re.findall(r"(?:with a tensor|that works is) (\[.*?\])", report)
        fails, works = map(json.loads, shapes)
        self.assertLess(math.prod(works), math.prod(fails), report)
        self.assertLessEqual(max(fails) - max(works), 3, report)
        self.assertAlmostEqual(math.prod(works) / 2 ** int(exponent), 1, delta=0.002, msg=report)
        self.assertLess(Path(failure["file"]).stat().st_size, 8000)
        self.assertIn("1 failed", self.tool("replay", *subject, failure["file"], status=1))
        self.tool("replay", "--python", "numpy", *subject[2:], failure["file"])
        return subject


class Planted(PlantedTest):
    def test_each_is_caught_at_its_threshold(self):
        self.assertEqual(len(FAULTS), 10)
        for fault in FAULTS:
            with self.subTest(fault[0]):
                self.assert_caught(*fault, *["--huge"] * (int(fault[3]) > 26))
