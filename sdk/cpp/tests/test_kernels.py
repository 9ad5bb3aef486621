"""What `check_kernel` says of faulty kernels, and what becomes of the cases that it saves."""

import os
import re
import shutil

from support import ROOT, ScratchTest

SHRUNK = {
    "Overrun": ("rows = 1, left = 1, right = 17", "wrote to out[18], past the last element"),
    "Border": ("h = 4, w = 4, border = 3", "at [0, 0] expected 16 (0x10), got 15 (0x0f)"),
    "Tail": ("c = 7, pixels = 1", "at [1, 0, 3] expected 0 (0x00000000), but it was never written"),
}


class Kernels(ScratchTest):
    def output(self, test, status, **settings):
        env = {f"TENSORLAWS_{name}": str(value) for name, value in settings.items()}
        result = self.run_command(os.environ["FAULTY_KERNELS"], f"--gtest_filter={test}", **env)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def assert_replays(self, report, words):
        replay = self.run_command("bash", "-c", re.search(r"Replay: (.*)", report)[1])
        self.assertEqual(replay.returncode, 1)
        self.assertIn(words, replay.stdout)

    def test_each_fault_is_caught_shrunk_saved_and_replayed_on_ten_seeds(self):
        for test, (integers, words) in SHRUNK.items():
            for seed in range(10):
                with self.subTest(test, seed=seed):
                    report = self.output(f"Faulty.{test}", 1, SEED=seed)
                    self.assertIn(f"With:  {integers}\n", report)
                    self.assertIn(words, report)
                    self.assert_replays(report, words)
        self.assertEqual(
            [name for name in os.listdir("tensorlaws-failures") if "unshrunk" in name], []
        )

    def test_a_lost_sign_an_assertion_and_an_overread_are_failures(self):
        for test, words in [
            ("SecondCheck", "expected "),
            ("Assertion", "With:  n = 7\n  Fault: an assertion failed"),
            ("Overread", "Fault: the kernel read in["),
        ]:
            with self.subTest(test):
                report = self.output(f"Faulty.{test}", 1, CASES=100)
                self.assertIn(words, report)
                self.assert_replays(report, words)

    def test_the_files_that_the_release_saved_replay_and_can_be_recorded(self):
        shutil.copytree(ROOT / "sdk/cpp/tests/released", "known")
        for test, words in [
            ("Permute", "expected -0 (0x80000000), got 0"),
            ("StridedCopy", "<-- strides"),
            ("Body", "never written"),
        ]:
            with self.subTest(test):
                file, name = f"known/{test}.json", f"Released.{test}"
                self.assertIn(words, self.output(name, 1, REPLAY=file))
                mended = self.run_command(
                    os.environ["FAULTY_KERNELS"],
                    f"--gtest_filter={name}",
                    TENSORLAWS_REPLAY=file,
                    MENDED="1",
                )
                self.assertEqual(mended.returncode, 0, mended.stdout)
                self.assertIn("records too little", self.output(name, 1, KNOWN=file, CASES=600))
                self.output(name, 0, REPLAY=file, SHRINK=1, CASES=100)
                self.assertIn(" holds: ", self.output(name, 0, KNOWN=file, CASES=1))

    def test_the_cases_can_run_in_the_tests_own_process(self):
        self.assertIn("wrote to out[18]", self.output("Faulty.Overrun", 1, ISOLATE=0))

    def test_a_file_is_for_its_own_test_alone(self):
        file = re.search(r"Saved:  (.*)", self.output("Faulty.Tail", 1))[1]
        self.assertIn("SKIPPED", self.output("Faulty.Border", 0, REPLAY=file))
        self.assertIn(
            "in the test Faulty.Tail", self.run_command(os.environ["TOOL"], "replay", file).stdout
        )
        programs = ROOT / "properties/regressions/core.jsonl"
        self.assertIn("skipped every case", self.output("Faulty.Tail", 1, REPLAY=programs))
        self.assertIn("nothing was replayed", self.output("Faulty.Gone", 1, REPLAY=file))

    def test_an_edit_to_the_test_does_not_make_its_replay_pass(self):
        file = re.search(r"Saved:  (.*)", self.output("Edited.Later", 1))[1]
        for edit, words in (
            ("INSERTED", "never written"),
            ("RENAMED", "does not draw n = 10"),
            ("SKIPPED", "made no check"),
        ):
            result = self.run_command(
                os.environ["FAULTY_KERNELS"],
                "--gtest_filter=Edited.*",
                **{"TENSORLAWS_REPLAY": file, edit: "1"},
            )
            self.assertEqual(result.returncode, 1, result.stdout)
            self.assertIn(words, result.stdout)

    def test_a_fault_with_state_or_a_race_replays(self):
        for test in ("Stateful.Cached", "Stateful.Racy", "Stateful.KeepsItsFirstPlan"):
            self.assert_replays(self.output(test, 1), "expected ")

    def test_a_teardown_runs_where_the_cases_ran(self):
        self.assertIn("counted an overrun", self.output("Counting.Overruns", 1, CASES=20))
        self.output("Counting.IsMendedByTheRestOfTheTest", 0, CASES=20)

    def test_a_result_that_nobody_reads_fails_the_test(self):
        self.assertIn("never written", self.output("Unread.Result", 1))

    def test_a_draw_past_the_budget_is_drawn_again(self):
        self.assertIn("100 run\n", self.output("Sound.*", 0, CASES=100, MAX_CELLS=5000))

    def test_a_mistake_in_the_check_is_named(self):
        report = self.output("Mistake.*", 1)
        for words in (
            "no model ever changed",
            "k.constant(value)",
            "from 1 to 0, is empty",
            "no device",
            "its model was given the shape",
            "draws differently",
        ):
            self.assertIn(words, report)
        self.assertIn("8 FAILED TESTS", report)
