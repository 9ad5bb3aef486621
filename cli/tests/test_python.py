"""The tool's exchange with Python adapters."""

import re
import sys
from pathlib import Path

from support import ROOT, ScratchTest

FAULTY = """
import os, sys, time
sys.path.insert(0, {examples!r})
from list_adapter import ListAdapter

class Faulty(ListAdapter):
    def permute(self, t, axes):
        result = super().permute(t, axes)
        if len(axes) == 2 and result.dims[0] > 2:
            {fault}
        return result
"""


HELPERS = """
import array, os, sys
sys.path.insert(0, {examples!r})
from list_adapter import ListAdapter

class WithHelpers(ListAdapter):
    edition = "unused"
    tile = 8
    def _pad(self, *anything): os.abort()

class ValuesForRead(ListAdapter):
    read = None
    def values(self, t): return array.array("I", t.cells)

class WrongFlip(ValuesForRead):
    def flip(self, t): return t
"""


class Python(ScratchTest):
    def check(self, fault, status, **env):
        Path("my: adapter.py").write_text(
            FAULTY.format(examples=str(ROOT / "examples/python"), fault=fault)
        )
        python = ("--python", "my: adapter.py:Faulty", "--interpreter", sys.executable)
        return self.tool(
            "check",
            *python,
            "--law",
            "permute",
            "--cases",
            "40",
            "--max-cells",
            "500",
            status=status,
            **env,
        )

    def test_printing_does_not_corrupt_the_exchange(self):
        report = self.check("print('noise' * 9999); os.write(1, b'\\0\\xff'); sys.stdin.read()", 0)
        self.assertIn("0 failed, 0 skipped", report)
        self.assertNotIn("noise", report)

    def test_a_method_that_is_none_is_absent(self):
        self.assertIn("0 failed", self.check("Faulty.values = Faulty.numel = None", 0))

    def test_only_public_methods_are_operations(self):
        Path("a.py").write_text(HELPERS.format(examples=str(ROOT / "examples/python")))
        run = ("check", "--interpreter", sys.executable, "--cases", "30", "--python")
        self.assertIn("0 failed", self.tool(*run, "a.py:WithHelpers"))
        self.assertIn("0 failed", self.tool(*run, "a.py:ValuesForRead"))
        self.assertIn("flip must take 2 arguments", self.tool(*run, "a.py:WrongFlip", status=2))

    def test_a_safe_path_keeps_the_users_first_folder(self):
        Path("modules").mkdir()
        Path("modules/helper.py").touch()
        env = {"PYTHONSAFEPATH": "1", "PYTHONPATH": str(Path("modules").resolve())}
        self.assertIn("0 failed", self.check("import helper", 0, **env))

    def test_each_fault_is_shrunk_saved_and_replayed(self):
        for fault, words in [
            ("result.cells.reverse()", "wrong cells"),
            ("raise KeyError('oops')", "my: adapter.py:10: KeyError: 'oops'"),
            ("raise NotImplementedError", "raise tensorlaws.Unsupported"),
            ("raise MemoryError", "ran out of memory"),
            ("os.abort()", "in permute"),
            ("sys.exit(0)", "exited with status 0"),
            ("time.sleep(1000)", "still running"),
            ("result.cells = [0.5] * len(result.cells)", "read gave a float, not an int"),
        ]:
            with self.subTest(fault):
                report = self.check(fault, 1, TENSORLAWS_DEADLINE="2")
                self.assertIn(words, report)
                self.assertRegex(report, r"lib\.from_values\(\[(3, [01]|[01], 3)\]")
                command = re.search(r"Replay: (.*)", report)[1]
                self.assertEqual(
                    self.run_command("bash", "-c", command, TENSORLAWS_DEADLINE="1").returncode, 1
                )

    def test_unsupported_is_a_counted_skip(self):
        self.assertRegex(
            self.check("import tensorlaws; raise tensorlaws.Unsupported('too wide')", 0),
            r"skipped +\d+  unsupported: too wide",
        )

    def test_a_subject_that_would_not_start_is_bad_usage(self):
        complete = "class A:\n    from_values = dims = read = print\n"
        for source, adapter, cause in [
            ("", "absent.py:A", "there is no file"),
            ("", "a.py:A", "has no class A"),
            ("", "a.py", "FILE.py:CLASS"),
            ("import no_such_module", "a.py:A", "No module named 'no_such_module'"),
            ("import os; os._exit(3)", "a.py:A", "exited with status 3"),
            (complete + "    profiles = {}; broadcastTo = print", "a.py:A", "Name it profile,"),
            (complete + "    profiles = {}; broadcastTo = print", "a.py:A", "it broadcast_to,"),
            ("class A: pass", "a.py:A", "has no method from_values"),
            (complete + "    profile = {'max_rnak': 2}", "a.py:A", 'unknown field "max_rnak"'),
        ]:
            with self.subTest(cause):
                Path("a.py").write_text(source)
                self.assertIn(
                    cause,
                    self.tool(
                        "check", "--python", adapter, "--interpreter", sys.executable, status=2
                    ),
                )
        self.assertIn(
            'cannot run "absent"',
            self.tool("check", "--python", "numpy", "--interpreter", "absent", status=2),
        )
