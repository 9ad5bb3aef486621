"""Under GoogleTest and ctest too, nothing unchecked is green and nothing correct is blamed."""

import os
import shutil
import unittest

from support import ScratchTest

BINARY = os.environ["AWKWARD_SUITE"]


class Verdicts(ScratchTest):
    def output(self, tests, status, *wrapper, **env):
        run = self.run_command(
            *wrapper, BINARY, f"--gtest_filter={tests}", TENSORLAWS_CASES="50", **env
        )
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run.stdout

    def test_each_failure_says_why_and_is_not_taken_for_a_skip(self):
        for test, why in [
            ("Nothing.construct.from_values", "every case was skipped: unsupported: no device"),
            ("Kernel.IsPinnedPastTheBudget", "TENSORLAWS_MAX_CELLS"),
            ("Kernel.TakesOnlyOneCell", "unsupported: todo"),
            ("Kernel.Asserts", "the status is bad"),
            ("Asserting.clone.equal", "an invariant is broken"),
            ("Kernel.Overflows", "signed integer overflow"),
            ("Kernel.IsSkippedInTheChild", "no free device"),
        ]:
            with self.subTest(test):
                text = self.output(test, 1)
                self.assertIn(why, text)
                self.assertNotIn("[  SKIPPED ]", text)

    def test_an_arena_passes_beside_a_test_of_the_same_suite(self):
        self.assertIn("OK ] Arena.sharesItsNameWithASuite", self.output("Arena.*", 0))

    def test_a_main_with_its_own_filter_checks_each_adapter(self):
        text = self.output("*", 1, OWN_FILTER="Arena.clone.equal:Asserting.clone.equal")
        self.assertIn("OK ] Arena.clone.equal", text)
        self.assertIn("an invariant is broken", text)

    def test_strict_fails_an_option_that_is_always_declined(self):
        self.output("Declining.permute.cells", 0)
        text = self.output("Declining.permute.cells", 1, TENSORLAWS_STRICT="1")
        self.assertIn("declines every case with option fast=true", text)

    def test_a_final_adapter_is_told_what_was_not_found(self):
        self.assertRegex(self.output("Final.flip.step", 0), r"is final.*not found: .*flip")

    def test_the_laws_are_listed_during_a_replay(self):
        plain = self.run_command(BINARY, "--gtest_list_tests").stdout
        self.assertIn("flip.step", plain)
        self.assertEqual(
            self.run_command(BINARY, "--gtest_list_tests", TENSORLAWS_REPLAY="a").stdout, plain
        )

    @unittest.skipUnless(shutil.which("valgrind"), "it needs Valgrind")
    def test_a_suite_runs_under_valgrind(self):
        self.assertIn("OK ]", self.output("Arena.permute.cells", 0, "valgrind", "--tool=none"))
