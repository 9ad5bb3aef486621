"""No empty pass, no false alarm and no lost failure."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from support import TOOL, ScratchTest, cases_in

LIBRARIES = Path(__file__).with_name("awkward_libraries.py")


def command(library, flags):
    subject = ("--python", f"{LIBRARIES}:{library}", "--interpreter", sys.executable)
    return ("check", *subject, "--max-cells", "2000", "--json", "report.json", *flags.split())


class VerdictTest(ScratchTest):
    def check(self, library, flags, status, **settings):
        env = {f"TENSORLAWS_{name}": value for name, value in settings.items()}
        return self.tool(*command(library, flags), status=status, **env)

    def report(self):
        return json.loads(Path("report.json").read_text())

    def faults(self):
        return [failure["fault"] for failure in self.report()["failures"]]

    def shrunk(self):
        (failure,) = self.report()["failures"]
        return cases_in(failure["file"])[-1]

    def replay_status(self, text):
        return self.run_command("bash", "-c", re.search(r"Replay: (.*)", text)[1]).returncode


class KnownFindings(VerdictTest):
    def test_one_slice_defect_does_not_hide_another(self):
        self.check("StartBeforeFront", "--law slice --cases 400 --save known", 1)
        self.assertLessEqual(
            {"backward step", "start before the front"}, set(self.shrunk()["failure"]["traits"])
        )
        self.check("StartBeforeFront", "--law slice --cases 400 --seed 1 --known known", 0)
        self.check("AndLongStep", "--law slice --cases 400 --known known", 1)
        self.assertIn("long step", self.shrunk()["failure"]["traits"])

    def test_a_clone_that_shares_is_one_report_and_hides_no_write(self):
        self.check("CloneShares", "--cases 100 --save known", 1)
        self.assertEqual(self.faults(), ["clone: wrong cells"])
        self.check("CloneShares", "--cases 100 --seed 1 --known known", 0)
        self.check("WritesDoNothing", "--cases 100 --known known", 1)
        self.assertIn("write: wrong cells", self.faults())

    def test_a_run_in_which_all_is_known_is_not_green(self):
        self.check("AllWrong", "--fail-fast --save known", 1)
        self.assertIn("no law passed", self.check("AllWrong", "--cases 20 --known known", 2))


class EmptyPasses(VerdictTest):
    def test_trivial_cases_pass_no_law(self):
        self.check("OnlyOneCell", "--law permute --cases 200", 2)
        for law in self.report()["laws"]:
            self.assertEqual(law["status"], "skipped")
            self.assertIn("unsupported: todo", law["reason"])

    def test_a_short_run_passes_strictly(self):
        self.check("Healthy", "--cases 2 --strict", 0)

    def test_strict_fails_a_law_that_falls_short(self):
        self.check("Picky", "--cases 30", 0)
        self.assertIn("--strict", self.check("Picky", "--cases 30 --strict", 1))
        self.check("Picky", "--cases 30", 1, STRICT="1")

    def test_a_misspelt_method_is_named(self):
        text = self.check("Typo", "--cases 20", 0)
        self.assertIn("indx_select is not checked. Is it meant to be index_select?", text)
        self.assertRegex(text, r"Never checked: .*index_select")
        self.assertLessEqual(max(map(len, text.splitlines()[1:])), 100)


class OurLimits(VerdictTest):
    def test_only_memory_that_a_case_uses_counts(self):
        for library in ("Leaks", "Reserves", "Hoards"):
            self.check(library, "--law permute --cases 200", 0, MEMORY_MIB="64")
        text = self.check("Greedy", "--law flip.twice --cases 20", 1, MEMORY_MIB="64")
        self.assertIn("used more than TENSORLAWS_MEMORY_MIB=64", text)
        self.assertEqual(self.replay_status(text), 1)

    def test_a_first_call_that_compiles_is_no_hang(self):
        self.check("Jit", "--law permute.cells --cases 50", 0, DEADLINE="1")

    def test_one_hang_makes_no_others(self):
        self.check("HangsOnce", "--law flip.twice --cases 30", 1, DEADLINE="1")
        (source, *_) = self.shrunk()["steps"]
        self.assertIn(0, source["dims"])
        self.assertEqual(self.report()["failed"], 1)

    def test_a_missing_module_is_no_refusal(self):
        self.assertIn("no_such_module", self.check("LacksAModule", "--cases 5", 2))

    def test_a_limit_on_file_size_is_named(self):
        run = self.run_command("bash", "-c", 'ulimit -f 64; "$0" check --law flip', TOOL)
        self.assertEqual(run.returncode, 2, run.stdout)
        self.assertIn("ulimit -f", run.stderr)


class LostFailures(VerdictTest):
    def test_whatever_ends_the_run(self):
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            Path("stuck").unlink(missing_ok=True)
            Path("report.json").write_text("an older report")
            run = subprocess.Popen(
                [TOOL, *command("WrongThenStuck", f"--law [fv][li][ie]* --jobs 1 --save {ending}")],
                stdout=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            while not Path("stuck").exists():
                self.assertIsNone(run.poll())
                time.sleep(0.05)
            run.send_signal(ending)
            text, _ = run.communicate()
            self.assertEqual(run.returncode, -ending)
            self.assertIn("flip: wrong cells", text)
            self.assertEqual("cut short" in text, ending != signal.SIGKILL)
            self.assertTrue(self.report()["cut_short"])
            self.assertEqual(self.replay_status(self.report()["failures"][0]["report"]), 1)

    def test_a_crash_that_blocks_the_restart(self):
        self.assertIn("device is busy", self.check("CrashLeavesLock", "--law flip.step", 1))
        self.assertEqual(self.shrunk()["failure"]["kinds"], ["crash"])

    def test_a_flaky_failure_is_repeated_by_its_replay(self):
        text = self.check("Flaky", "--law flip.step --cases 600", 1)
        self.assertIn("It is flaky", text)
        self.assertEqual([self.replay_status(text) for _ in range(5)], [1] * 5)

    def test_the_replay_carries_the_deadline(self):
        text = self.check("SlowFlip", "--law flip.twice", 1, DEADLINE="50ms")
        self.assertEqual(self.replay_status(text), 1)

    def test_time_ends_a_law_before_its_hundredth_case(self):
        self.check("Slow", "--time 2s --jobs 1", 2)
        self.assertLess(self.report()["passed"], 110)

    def test_a_start_that_uses_up_the_time_is_named(self):
        run = self.run_command(TOOL, *command("Slow", "--time 1ms --jobs 1"))
        self.assertEqual(run.returncode, 2)
        self.assertIn("Give a longer --time", run.stdout)
        self.assertNotIn("Give a longer", self.check("Slow", "--law flip.twice --cases 5", 0))

    def test_long_words_keep_their_cause(self):
        for law, cause in (("flip.twice", "the true cause"), ("permute.cells", "ASSERT(rows > 0)")):
            text = self.check("Wordy", f"--law {law} --cases 40", 1)
            self.assertIn(cause, text)
            self.assertLess(len(text), 8000)
            log = Path(re.search(r"All that the subject said: (.*)", text)[1])
            self.assertGreater(len(log.read_text()), 4000)

    def test_a_hang_while_reading_is_blamed_on_the_maker(self):
        self.check("HangsWhenRead", "--law flip.twice --fail-fast", 1, DEADLINE="300ms")
        self.assertIn(self.faults(), (["flip: hang"], ["slice: hang"]))

    def test_a_huge_argument_shrinks_to_a_round_one(self):
        self.check("FarStartWraps", "--law slice.cells", 1)
        for failure in self.report()["failures"]:
            self.assertIn(cases_in(failure["file"])[0]["steps"][1]["start"], (-(2**63), 1 - 2**63))


class WorstFirst(VerdictTest):
    def test_failures_are_labelled_and_ordered(self):
        text = self.check("ThreeDefects", "--cases 100", 1)
        labels = {f["fault"].split(":")[0]: f["request"] for f in self.report()["failures"]}
        self.assertEqual(
            list(labels.items()),
            [("assign", "everyday"), ("reshape", "edge"), ("permute", "extreme")],
        )
        self.assertNotRegex(text, r"range\((\d+), \1\)")

    def test_everyday_sends_nothing_else(self):
        self.check("OnlyEveryday", "--cases 100 --everyday --strict", 0)
        self.check("OnlyEveryday", "--cases 20 --law slice", 0, EVERYDAY="1")
        self.check("OnlyEveryday", "--law slice --fail-fast", 1)

    def test_every_law_gets_a_few_cases_before_any_gets_many(self):
        self.check("WritesDoNothing", "--law [bv]* --fail-fast", 1)
        self.assertLessEqual(max(law["run"] for law in self.report()["laws"]), 20)
