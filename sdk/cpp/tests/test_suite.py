"""TENSORLAWS_SUITE as a user meets it, on a library with one fault at a time."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

from support import TOOL, ScratchTest, cases_in

BINARY = os.environ["FAULTY_SUITE"]


def alive(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().rsplit(") ", 1)[1][0] != "Z"


class Suite(ScratchTest):
    def suite(self, tests, fault="", **settings):
        env = {"SAVE": "saved", "CASES": "200", **settings}
        env = {f"TENSORLAWS_{name}": value for name, value in env.items()}
        return self.run_command(BINARY, f"--gtest_filter={tests}", FAULT=fault, **env)

    def caught(self, fault, law="permute.cells", suite="Faulty", **settings):
        """The fault fails the run, and its saved case fails only while the fault is there."""
        result = self.suite(f"{suite}.{law}:ThreeFunctions.shape.count", fault, **settings)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertIn("OK ] ThreeFunctions.shape.count", result.stdout)
        (saved,) = Path("saved").iterdir()
        command = re.search(r"Replay: (.*)", result.stdout)[1]
        env = {f"TENSORLAWS_{name}": value for name, value in settings.items()}
        self.assertEqual(self.run_command("bash", "-c", command, FAULT=fault, **env).returncode, 1)
        healed = self.run_command("bash", "-c", command)
        self.assertEqual(healed.returncode, 0)
        self.assertIn(" passed, 0 failed, 0 skipped", healed.stdout)
        self.assertEqual(
            self.run_command(TOOL, "replay", "--subject", "reference", saved).returncode, 0
        )
        return result.stdout, cases_in(saved)

    def test_a_wrong_cell_shrinks_to_the_smallest_case(self):
        report, (case,) = self.caught("cell")
        self.assertEqual(
            [step["op"] for step in case["steps"]], ["from_values", "permute", "inspect"]
        )
        self.assertEqual(case["steps"][0]["dims"], [3, 2])
        self.assertIn("at [0, 1] expected 2 (0x40000000), got 3 (0x40400000)", report)

    def test_several_laws_end_with_a_summary_of_each_suite(self):
        result = self.suite("Faulty.permute.cells:Faulty.shape.count:ThreeFunctions.flip.*", "cell")
        summaries = dict(re.findall(r"(?s)Summary of (\w+)(.*?Laws: .*?)\n", result.stdout))
        faulty, three = summaries["Faulty"], summaries["ThreeFunctions"]
        self.assertRegex(faulty, r"(?s)Never checked: .*\bflip\b")
        self.assertNotIn("permute", faulty)
        self.assertIn("Laws: 1 passed, 1 failed, 0 skipped", faulty)
        self.assertIn("Laws: 0 passed, 0 failed, 3 skipped", three)
        self.assertNotIn("Summary of", self.suite("Faulty.shape.count").stdout)

    def test_a_filter_that_chooses_only_skipped_laws_fails(self):
        self.assertEqual(self.suite("ThreeFunctions.flip.*").returncode, 1)
        self.assertEqual(self.suite("ThreeFunctions.flip.twice").returncode, 0)

    def test_a_wrong_acceptance(self):
        report, _ = self.caught("accept", "permute.refusals")
        self.assertIn("must be refused with duplicate_axis", report)
        self.assertIn("adapter's profile: invalid_requests = false", report)

    def test_a_segfault(self):
        report, (case,) = self.caught("segfault")
        self.assertEqual(case["steps"][0]["dims"], [3, 2])
        self.assertRegex(report, "SIGSEGV|AddressSanitizer")

    def test_an_abort_shows_what_was_printed_as_text(self):
        report, _ = self.caught("abort")
        self.assertIn(r"assertion failed: \x1b[31mrows == columns", report)

    def test_an_exit_with_status_0(self):
        report, _ = self.caught("exit")
        self.assertIn("exited with status 0", report)

    def test_a_hang(self):
        report, (case,) = self.caught("hang", DEADLINE="1")
        self.assertEqual(case["failure"]["kinds"], ["hang"])
        self.assertIn("still running after 2.5 s (see TENSORLAWS_DEADLINE)", report)

    def test_allocation_without_end(self):
        _, (case,) = self.caught("allocate", MEMORY_MIB="100")
        self.assertEqual(case["failure"]["kinds"], ["crash"])

    def test_a_fault_on_the_second_call_is_saved_with_the_first(self):
        _, cases = self.caught("second_call")
        self.assertEqual(
            sum(step["op"] == "permute" for case in cases for step in case["steps"]), 2
        )

    def test_an_assign_that_smears(self):
        _, (case,) = self.caught("smear", "view.overlap", "Smearing")
        self.assertLessEqual(len(case["steps"]), 5)

    def test_printing_and_threads_are_no_fault(self):
        for fault in ("print", "threads"):
            result = self.suite("Faulty.permute.cells", fault)
            self.assertEqual(result.returncode, 0, result.stdout)
            self.assertNotIn("xxx", result.stdout)

    def test_skips_are_counted_by_reason(self):
        self.assertRegex(
            self.suite("Faulty.permute.cells", "unsupported").stdout,
            r"skipped +\d+  unsupported: no tall",
        )

    def test_three_functions_run_some_laws_and_skip_the_rest_by_name(self):
        result = self.suite("ThreeFunctions.*", CASES="50")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("OK ] ThreeFunctions.construct.from_values", result.stdout)
        self.assertRegex(
            result.stdout,
            r"the adapter has no reshape\s+\[  SKIPPED \] ThreeFunctions.reshape.accepted",
        )
        for law in ("dense_copy", "long_axis", "distant"):
            self.assertRegex(
                result.stdout, rf"makes a view\s+\[  SKIPPED \] ThreeFunctions.view.{law}"
            )

    def test_a_known_finding_is_counted_and_a_stale_one_reported(self):
        self.suite("Faulty.permute.cells", "cell")
        excused = self.suite("Faulty.permute.cells", "cell", KNOWN="saved")
        self.assertEqual(excused.returncode, 0, excused.stdout)
        self.assertRegex(excused.stdout, r"known +\d+  permute: wrong cells")
        self.assertIn("no longer fails", self.suite("Faulty.permute.cells", KNOWN="saved").stdout)

    def test_a_replay_asked_for_under_a_laws_name_still_runs(self):
        self.suite("Faulty.permute.cells", "cell")
        self.assertEqual(self.suite("Faulty.shape.count", "cell", REPLAY="saved").returncode, 1)

    def test_a_replay_that_skips_a_saved_failure_fails(self):
        self.suite("Faulty.permute.cells", "cell")
        result = self.suite("Faulty.replay", "unsupported", REPLAY="saved")
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertIn("this saved failure was skipped", result.stdout)
        self.assertEqual(self.suite("ThreeFunctions.replay", REPLAY="saved").returncode, 0)

    def test_each_repeat_has_a_seed_and_a_report_of_its_own(self):
        flags = ("--gtest_filter=Faulty.permute.cells", "--gtest_repeat=2")
        text = self.run_command(BINARY, *flags, FAULT="cell", TENSORLAWS_SEED="random").stdout
        self.assertEqual(len(set(re.findall(r"on Faulty \(seed (\d+)", text))), 2, text)

    def test_without_isolation_a_crash_reaches_the_debugger(self):
        self.assertEqual(
            self.suite("Faulty.permute.cells", "abort", ISOLATE="0").returncode, -signal.SIGABRT
        )

    def test_a_bad_setting_is_named(self):
        result = self.suite("Faulty.shape.count", SEED="soon")
        self.assertEqual(result.returncode, 1)
        self.assertIn('TENSORLAWS_SEED: "soon" is not', result.stdout)

    def test_no_child_outlives_the_run(self):
        for ending in (signal.SIGINT, signal.SIGKILL):
            pids = Path(f"pids{ending}")
            run = subprocess.Popen(
                [BINARY, "--gtest_filter=Faulty.permute.cells"],
                env={**os.environ, "FAULT": "hang", "PIDS": str(pids)},
                stdout=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            self.until(lambda pids=pids: pids.exists() and pids.read_text().endswith("\n"))
            run.send_signal(ending)
            run.wait()
            self.until(lambda pids=pids: not any(map(alive, pids.read_text().split())))

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)


class CompileErrors(ScratchTest):
    COMPLETE = """
        using Tensor = std::unique_ptr<int>;
        using List = std::span<const std::int64_t>;
        Tensor from_values(List, std::span<const float>);
        std::vector<std::int64_t> dims(const Tensor&) const;
    """

    def errors(self, members, final=""):
        Path("adapter.cpp").write_text(
            "#include <tensorlaws/adapter/subject.hpp>\n"
            f"struct A {final} {{ {self.COMPLETE} {members} }};\n"
            "auto subject = tensorlaws::detail::subject_of<A>();\n"
        )
        includes = [f"-I{folder}" for folder in os.environ["INCLUDES"].split(":")]
        result = self.run_command(
            os.environ["CXX"], "-std=c++20", "-fsyntax-only", *includes, "adapter.cpp"
        )
        return [line for line in result.stderr.splitlines() if "error: " in line]

    def test_a_right_adapter_compiles(self):
        self.assertEqual(
            self.errors("static float read(Tensor&, List); Tensor flip(const Tensor&, long long);"),
            [],
        )

    def test_a_final_adapter_hides_no_overload(self):
        members = "float read(const Tensor&, List); "
        members += "void flip(Tensor&, long); void flip(const Tensor&, long);"
        (error,) = self.errors(members, "final")
        self.assertIn("Tensor flip(Tensor&", error)

    def test_each_mistake_is_one_error_that_gives_the_signature(self):
        read = "float read(const Tensor&, List);"
        for members, wanted in [
            ("", "needs: float read("),
            ("double read(const Tensor&, List);", "float read(const Tensor&"),
            (read + "Tensor flip(Tensor&, int);", "Tensor flip(Tensor&, std::int64_t axis)"),
            (read + "static int pad(int width);", "pad must be a private helper"),
            (read + "void reshape(Tensor&, List); void reshape(int);", "Tensor reshape(Tensor&"),
            (read + "tensorlaws::Profile profile();", "static tensorlaws::Profile profile()"),
            (read + "private: static tensorlaws::Profile profile();", "profile must be public"),
        ]:
            with self.subTest(members):
                (error,) = self.errors(members)
                self.assertIn(wanted, error)
