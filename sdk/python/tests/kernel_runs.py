"""Runs the kernel checks of a file beside this one, under a pytest of their own."""

import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from support import TOOL, ScratchTest

HERE = Path(__file__).parent
PACKAGE = str(Path(TOOL).parents[1] / "share/tensorlaws/python")


class KernelTest(ScratchTest):
    bodies = ""

    def pytest(self, *places, status, **settings):
        """What each test printed and reported, by its name. A lower-case setting is ours."""
        env = {
            name if name.isupper() else f"TENSORLAWS_{name.upper()}": str(value)
            for name, value in settings.items()
        }
        result = self.run_command(
            *(sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *places),
            *("--junitxml=junit.xml", "-o", "junit_logging=system-out"),
            PYTHONPATH=os.pathsep.join([PACKAGE, os.environ.get("TRITON_FOLDER", "")]),
            **env,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        cases = ElementTree.parse("junit.xml").iter("testcase")
        return {case.get("name"): "".join(case.itertext()) for case in cases}

    def report(self, name, status=1, **settings):
        place = f"{HERE / self.bodies}::test_{name}"
        return "".join(self.pytest(place, status=status, **settings).values())

    def assert_says(self, report, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, report)

    def saved(self, report):
        return re.findall(r"Saved:  (.*)", report)

    def keywords(self, report):
        return set(re.findall(r"need not take this, give (.*)\.", report))

    def assert_replays(self, report):
        commands = re.findall(r"Replay: (.*)", report)
        faults = re.findall(r"Fault: (.*)", report)
        self.assertTrue(commands, report)
        for command, fault in zip(commands, faults, strict=True):
            replay = self.run_command("bash", "-c", command, PYTHONDONTWRITEBYTECODE="1")
            self.assertEqual(replay.returncode, 1, replay.stdout)
            self.assertIn(fault, replay.stdout)
