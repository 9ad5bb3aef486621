"""The Python package, under pytest. It needs pytest, pytest-xdist, NumPy and array-api-strict."""

import json
import os
import re
import shutil
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import tomllib
from support import ROOT, TOOL, ScratchTest

PACKAGE = str(Path(TOOL).parents[1] / "share/tensorlaws/python")
MODULE = """
import numpy, tensorlaws
with open("imports", "a") as log: print("once", file=log)

class Mine(tensorlaws.ArrayApi):
    xp = numpy
    tile = None

class Faulty(Mine):
    def flip(self, t, axis): return t

class Broken(Mine):
    def profile(self): return {"max_rnak": 1}

"""


class Pytest(ScratchTest):
    def pytest(self, tests, *flags, status=0, file="test_mine.py"):
        Path(file).write_text(MODULE + tests)
        result = self.run_command(sys.executable, "-B", "-m", "pytest", *flags, PYTHONPATH=PACKAGE)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout

    def test_each_law_is_an_item_and_the_library_is_imported_once_for_them(self):
        self.pytest("test_laws = tensorlaws.suite(Mine, cases=5)", "--junitxml=junit.xml")
        items = {item.get("name"): item for item in ElementTree.parse("junit.xml").iter("testcase")}
        self.assertEqual(len(items), len(self.tool("laws").splitlines()))
        self.assertEqual(
            items["test_laws[tile.cells]"].find("skipped").get("message"), "the adapter has no tile"
        )
        self.assertIsNone(items["test_laws[flip.twice]"].find("skipped"))
        # Once by pytest, and once where the cases run.
        self.assertEqual(Path("imports").read_text().split(), ["once"] * 2)

    def test_a_failure_has_our_report_and_becomes_a_regression_test(self):
        output = self.pytest(
            "test_laws = tensorlaws.suite(Faulty, cases=50, save='cases')",
            "-x",
            "-k",
            "flip",
            status=1,
        )
        self.assertIn("Fault: flip: wrong cells", output)
        self.assertIn("1 failed", output)
        self.assertEqual(
            self.run_command("bash", "-c", re.search(r"Replay: (.*)", output)[1]).returncode, 1
        )
        self.assertIn(
            "1 failed",
            self.pytest("test_saved = tensorlaws.regressions(Faulty, 'cases')", status=1),
        )
        self.assertIn("1 passed", self.pytest("test_saved = tensorlaws.regressions(Mine, 'cases')"))

    def test_a_finding_is_an_expected_failure_until_it_is_mended(self):
        suite = "test_laws = tensorlaws.suite({}, laws='[fr][lo][il][pl]', cases=50, {})"
        self.pytest(suite.format("Faulty", "save='known'"), status=1)
        self.assertEqual(len(list(Path("known").glob("*.json"))), 1)
        Path("empty").mkdir()
        output = self.pytest(suite.format("Faulty", "known=['known', 'empty'], seed=1"), "-rx")
        self.assertRegex(output, r"XFAIL .*known/flip.* - flip: wrong cells")
        self.assertIn("1 xpassed", self.pytest(suite.format("Mine", "known='known'")))
        output = self.pytest(suite.format("Mine", "known='known', strict=True"), status=1)
        self.assertIn("is mended", output)
        output = self.pytest(suite.format("Mine", "known='absent'"), status=2)
        self.assertRegex(output, "(?s)no folder of known findings.*1 error")

    def test_the_command_to_record_a_file_works_under_pytest(self):
        tests = "test_laws = tensorlaws.suite(Faulty, laws='flip.step', cases=50, {})"
        self.pytest(tests.format("save='known'"), status=1)
        (file,) = Path("known").glob("*.json")
        case = json.loads(file.read_text())
        del case["worked"]
        file.write_text(json.dumps(case))
        output = self.pytest(tests.format("known='known'"), "-rs", status=1)
        command = re.search(r"To record it: (.*)", output)[1]
        self.assertEqual(self.run_command("bash", "-c", command).returncode, 0)
        self.assertIn("worked", json.loads(file.read_text()))

    def test_huge_laws_run_and_a_suite_of_them_that_checks_nothing_fails(self):
        suite = "test_laws = tensorlaws.suite('numpy', laws='huge.flip', known='none', {})"
        self.assertIn("1 passed", self.pytest(suite.format("huge=True, max_cells=2**25")))
        self.assertIn("no law passes", self.pytest(suite.format("max_cells=2**20"), status=1))

    def test_xdist_runs_a_suite_in_a_package(self):
        Path("tests").mkdir()
        Path("tests/__init__.py").touch()
        tests = "from . import __name__ as _\n"
        tests += "test_laws = tensorlaws.suite(Mine, laws='permute', cases=20, dtypes=['i8'])"
        self.assertIn("5 passed", self.pytest(tests, "-n", "2", file="tests/test_mine.py"))

    def test_an_adapter_that_would_not_start_fails_each_item_with_the_cause(self):
        output = self.pytest("test_laws = tensorlaws.suite(Broken, laws='flip')", status=1)
        self.assertIn("max_rnak", output)
        self.assertNotIn("passed", output)

    def test_classes_of_one_name_are_told_apart(self):
        tests = """
for name, base in {"bad": Faulty, "good": Mine}.items():
    class Same(base): pass
    globals()["test_" + name] = tensorlaws.suite(Same, laws="flip.step", cases=30)
"""
        self.assertIn("1 failed, 1 passed", self.pytest(tests, status=1))

    def test_fixtures_and_options_reach_the_subject(self):
        Path("conftest.py").write_text(
            "def pytest_addoption(parser): parser.addoption('--bend', action='store_true')"
        )
        tests = """
import pytest
@pytest.fixture(autouse=True, params=["first", "second"])
def backend(request, monkeypatch):
    if request.config.option.bend and request.param == "second":
        monkeypatch.setattr(Mine, "flip", Faulty.flip)
    yield
    with open("teardowns", "a") as log: print("once", file=log)

class TestInAClass:
    test_laws = tensorlaws.suite(Mine, laws="flip.step", cases=30)
"""
        self.assertIn("2 passed", self.pytest(tests, "--import-mode=importlib"))
        self.assertEqual(len(Path("teardowns").read_text().split()), 4)
        output = self.pytest(tests, "--bend", "--junitxml=junit.xml", status=1)
        self.assertIn("1 failed, 1 passed", output)
        self.assertEqual(len(list(ElementTree.parse("junit.xml").iter("testcase"))), 2)
        replay = self.run_command("bash", "-c", "cd /; " + re.search(r"Replay: (.*)", output)[1])
        self.assertIn("0 passed, 1 failed, 0 skipped", replay.stdout)

    def test_a_teardown_that_fails_where_the_cases_ran(self):
        tests = """
import pytest
class Counts(Mine):
    flips = 0
    def flip(self, t, axis):
        Counts.flips += 1
        return super().flip(t, axis)
@pytest.fixture(autouse=True, scope="{}")
def no_flips():
    yield
    assert Counts.flips == 0
test_laws = tensorlaws.suite(Counts, laws="flip", cases=5)
"""
        for scope, flags in (("function", ()), ("session", ()), ("session", ("-n", "2"))):
            self.assertIn("A teardown failed", self.pytest(tests.format(scope), *flags, status=1))

    def test_a_file_outside_the_root_and_a_session_that_cleans_up(self):
        Path("ci").mkdir()
        Path("conftest.py").write_text("""
import os
def pytest_addoption(parser): parser.addoption("--device-timeout", dest="timeout")
def pytest_sessionstart(): os.mkdir(f"held{os.getpid()}")
def pytest_sessionfinish(): os.rmdir(f"held{os.getpid()}")
""")
        tests = "test_laws = tensorlaws.suite(Mine, laws='flip.step', cases=5)"
        self.assertIn("1 passed", self.pytest(tests, "--rootdir=ci", "--confcutdir=.", "."))
        self.assertEqual(list(Path().glob("held*")), [])

    def test_a_group_of_xdist(self):
        tests = "import pytest; pytestmark = pytest.mark.xdist_group('gpu')\n"
        tests += "test_laws = tensorlaws.suite(Mine, laws='flip.step', cases=5)"
        self.assertIn("1 passed", self.pytest(tests, "-n", "1", "--dist", "loadgroup"))

    def test_a_plugin_that_cannot_reach_the_subject_is_refused(self):
        Path("test_it.py").write_text(MODULE + "test_it = tensorlaws.suite(Mine, laws='flip.step')")
        for member, words in [
            ("def pytest_configure(self): pass", "cannot reach"),
            ("@pytest.fixture(autouse=True)\n  def backend(self): pass", "fixtures: backend"),
        ]:
            script = f"import pytest\nclass P:\n  {member}\nexit(pytest.main([], [P()]))"
            result = self.run_command(sys.executable, "-B", "-c", script, PYTHONPATH=PACKAGE)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stdout)

    def test_failures_are_saved_where_the_suite_said(self):
        tests = """
import pytest
@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch): monkeypatch.chdir(tmp_path)
test_laws = tensorlaws.suite(Faulty, laws="flip.step", cases=30, save="cases")
"""
        self.pytest(tests, status=1)
        self.assertTrue(list(Path("cases").glob("*.json")))

    def test_nothing_checked_is_not_green(self):
        Path("empty").mkdir()
        for tests, words in [
            ("tensorlaws.suite(Mine, laws='tile')", "no law passes"),
            ("tensorlaws.regressions(Mine, 'empty')", "holds no .json"),
            ("tensorlaws.suite(Mine, laws='flip', time='1ms')", "the time ran out"),
        ]:
            self.assertIn(words, self.pytest("test_it = " + tests, status=1))

    def test_a_failure_that_a_skipped_item_meets_is_not_lost(self):
        tests = """
class Worse(Mine):
    def flip(self, t, axis): raise tensorlaws.Unsupported("todo")
    def values(self, t): return bytes(t.nbytes)
test_laws = tensorlaws.suite(Worse, cases=20)
"""
        self.assertIn("was tried, and failed", self.pytest(tests, "-k", "flip.twice", status=1))

    def test_parameters_in_another_order_and_a_linked_folder(self):
        tests = """
import os, pytest
order = -1 if os.path.exists("collected") else 1
open("collected", "w").close()
@pytest.fixture(autouse=True, params=[("bad",), ("good",)][::order])
def backend(request, monkeypatch):
    if request.param == ("bad",): monkeypatch.setattr(Mine, "flip", Faulty.flip)
test_laws = tensorlaws.suite(Mine, laws="flip.step", cases=30, save="saved")
"""
        self.assertIn("FAILED test_mine.py::test_laws[backend0", self.pytest(tests, status=1))
        Path("cases").mkdir()
        Path("cases/link").symlink_to("../saved")
        output = self.pytest("test_it = tensorlaws.regressions(Faulty, 'cases')", status=1)
        self.assertIn("test_it[link/", output)

    def test_the_subject_ends_with_pytest(self):
        tests = """
import os, time
class Stuck(Mine):
    def flip(self, t, axis):
        with open("pid", "w") as file: print(os.getpid(), file=file)
        os.kill(int(os.environ["FIRST"]), 9)
        time.sleep(3600)
os.environ.setdefault("FIRST", str(os.getpid()))
os.environ["TENSORLAWS_DEADLINE"] = "1h"
os.environ["TMPDIR"] = tempfile.tempdir = os.getcwd()
test_laws = tensorlaws.suite(Stuck, laws="flip.step")
"""
        self.pytest("import tempfile" + tests, status=-9)
        stat, deadline = Path(f"/proc/{int(Path('pid').read_text())}/stat"), time.monotonic() + 30
        while stat.exists() and ") Z" not in stat.read_text():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_a_time_and_a_device(self):
        tests = """
test_laws = tensorlaws.suite(
    "array-api:array_api_strict", laws="flip", time=6, device="device1", max_cells=100)
"""
        self.assertIn("2 passed", self.pytest(tests))


class Extras(ScratchTest):
    def test_each_built_in_adapter_has_one_with_what_its_folder_pins(self):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        extras = project["optional-dependencies"]
        names = {path.parent.name for path in ROOT.glob("libraries/*/*_adapter.py")}
        self.assertEqual(set(extras), names - {"ggml"})
        for name, packages in extras.items():
            if (pins := ROOT / "libraries" / name / "requirements.txt").exists():
                self.assertEqual(packages, re.findall(r"^(\S+)==", pins.read_text(), re.MULTILINE))


class Pip(ScratchTest):
    """Most build the tool again, so only the full tier runs them."""

    def succeed(self, *command):
        result = self.run_command(
            *map(str, command), CMAKE_CXX_COMPILER_LAUNCHER="ccache", PYTHONPATH=""
        )
        self.assertEqual(result.returncode, 0, result.stdout[-3000:] + result.stderr[-3000:])
        return result.stdout

    def check_install_of(self, *requirement):
        self.succeed(sys.executable, "-m", "venv", "env")
        self.succeed("env/bin/pip", "install", *requirement)
        self.assertIn(" 0 failed", self.succeed("env/bin/tensorlaws", "check", "--cases", "20"))
        self.succeed("env/bin/python", "-c", "import tensorlaws; tensorlaws.ArrayApi")
        self.succeed("env/bin/pip", "install", "numpy", "pytest")
        self.succeed("env/bin/tensorlaws", "check", "--python", "numpy", "--cases", "20")
        shutil.copy(ROOT / "examples/python/test_array_api.py", ".")
        self.assertIn(" passed", self.succeed("env/bin/pytest", "test_array_api.py"))
        shutil.copy(ROOT / "examples/python/test_take.py", ".")
        self.assertIn("1 passed", self.succeed("env/bin/pytest", "test_take.py"))

    def test_the_wheel_carries_its_libraries(self):
        self.check_install_of(self.succeed(ROOT / "scripts/wheel.sh").strip())
        (tool,) = Path("env").glob("lib/*/site-packages/tensorlaws/bin/tensorlaws")
        outside = {
            line.split()[0].split(".")[0]
            for line in self.succeed("ldd", tool).splitlines()
            if "=>" in line and os.getcwd() not in line
        }
        self.assertLessEqual(outside, {"libc", "libm", "libstdc++", "libgcc_s"})
        (notices,) = Path("env").glob("lib/*/site-packages/tensorlaws-*/licenses/**/BUNDLED*")
        self.assertIn("Highway", notices.read_text())

    def test_an_editable_install(self):
        self.check_install_of("--editable", ROOT)

    def test_a_git_url(self):
        self.check_install_of(f"git+{ROOT.as_uri()}")
