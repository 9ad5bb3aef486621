"""Green is earned, and red is the library's own doing."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from support import TOOL, ScratchTest, cases_in

LIBRARIES = Path(__file__).with_name("deceptive_libraries.py")


def subject(library):
    return "--python", f"{LIBRARIES}:{library}", "--interpreter", sys.executable


def command(library, flags):
    return "check", *subject(library), "--max-cells=300", "--json=report.json", *flags.split()


class EarnedTest(ScratchTest):
    def check(self, library, flags, status, **settings):
        env = {f"TENSORLAWS_{name}": value for name, value in settings.items()}
        return self.tool(*command(library, flags), status=status, **env)

    def replay(self, library, *words, status):
        return self.tool("replay", *subject(library), "tensorlaws-failures", *words, status=status)

    def report(self):
        return json.loads(Path("report.json").read_text())

    def faults(self):
        return sorted(failure["fault"] for failure in self.report()["failures"])


class Passes(EarnedTest):
    def test_every_method_is_checked_with_no_declaration(self):
        self.check("RollsToZero", "--law roll --cases 30", 1)

    def test_a_stand_in_is_never_checked(self):
        self.check("StandsIn", "--cases 30", 0)
        self.assertIn("roll", self.report()["never_checked"])
        (law,) = (law for law in self.report()["laws"] if law["name"] == "roll.cells")
        self.assertEqual(law["reason"], "the library has no roll of its own")

    def test_a_programming_error_is_no_refusal(self):
        for library, words in [
            ("Blunders", "NameError"),
            ("WrapsABlunder", "programming error"),
            ("ForgetsToRaise", "flip gave None"),
        ]:
            self.assertIn(words, self.check(library, "--law flip.refusals --cases 30", 1))

    def test_a_hang_that_never_recurs_is_flaky(self):
        self.check("StuckOnce", "--law flip.twice --cases 100 --jobs 1", 1, DEADLINE="400ms")
        self.assertEqual(self.faults(), ["flip: hang"])
        self.assertTrue(self.report()["failures"][0]["flaky"])

    def test_the_clock_makes_nothing_green(self):
        text = self.check("SlowRoll", "--law [fr][lo][il][pl] --time 3s --jobs 1", 2)
        self.assertRegex(text, r"fewer than 20 times: .*roll \(\d+\)")
        self.assertIn("The time went to: roll", text)
        self.check("SlowRoll", "--law roll.cells --cases 2", 0)

    def test_a_default_run_on_a_compiler_judges_each_operation_enough(self):
        self.check("Compiles", "--law roll.cells", 0)
        self.assertEqual(self.report()["passed"] // 10, 2)

    def test_the_outputs_of_a_first_call_are_judged(self):
        text = self.check("SharesItsOutputs", "--law flip --cases 100", 1)
        self.assertIn("of the first call", text)
        self.replay("SharesItsOutputs", status=1)
        self.replay("Compiles", status=0)

    def test_a_wide_pad_is_refused_or_right(self):
        self.check("WrongWidePads", "--law pad.cells --cases 300", 1)
        self.replay("NarrowPads", status=0)
        self.assertIn("refused a wide pad", self.check("NarrowPads", "--law pad --cases 300", 0))
        self.check("OwesWidePads", "--law pad.cells --cases 300", 1)

    def test_refusals_alone_are_too_little(self):
        self.assertIn("valid requests", self.check("OnlyRefuses", "--law flip --cases 50", 2))
        self.check("OnlyRefuses", "--law flip.refusals --cases 50", 0)

    def test_a_failure_before_a_missing_module_is_kept(self):
        self.check("WrongThenUnusable", "--law flip.step", 1)

    def test_a_wrong_type(self):
        text = self.check("FlipWidens", "--law flip --cases 30", 1)
        self.assertEqual(self.faults(), ["flip: wrong type"])
        self.assertIn("expected the type f32, got f64", text)

    def test_a_type_that_is_always_declined(self):
        self.check("DeclinesAType", "--law flip --cases 100", 0)
        self.assertIn("type i32", self.report()["never_checked"])
        text = self.check("DeclinesAType", "--law flip --cases 100 --strict", 1)
        self.assertIn("declined every case with type i32", text)


class Replays(EarnedTest):
    def test_a_failure_that_needs_a_lost_option_does_not_pass(self):
        self.check("NeedsAnOption", "--law flip --cases 60", 1)
        self.assertIn("no option path=fast", self.replay("RenamedItsOption", status=2))

    def test_a_skipped_failure_is_not_outweighed(self):
        self.check("RollsToZero", "--law roll --cases 30", 1)
        self.check("NeedsAnOption", "--law flip --cases 60", 1)
        self.assertIn("was skipped", self.replay("Healthy", status=2))

    def test_a_device_is_recorded_and_needed(self):
        text = self.check("WrongOnADevice", "--law flip --cases 30 --device gpu", 1)
        self.assertIn("device gpu", text)
        self.assertEqual(self.report()["device"], "gpu")
        self.assertIn('device "gpu"', self.replay("WrongOnADevice", status=2))
        self.replay("WrongOnADevice", "--device=cpu", status=2)
        self.replay("WrongOnADevice", "--device=gpu:1", status=1)
        self.assertIn("takes no device", self.replay("Healthy", "--device=gpu", status=2))

    def test_a_fault_of_only_some_processes(self):
        self.check("WrongInSomeProcesses", "--law flip.step --cases 30 --fail-fast --jobs 1", 1)
        Path("starts").write_text("x")
        self.replay("WrongInSomeProcesses", status=1)

    def test_limits_count_repeats_and_bytes(self):
        cells = 1 << 24
        values = {"pattern": "counting", "count": cells}
        step = {"op": "from_values", "out": "a", "dims": [cells], "values": values}
        case = {"format": "tensorlaws/1", "profile": "wide", "steps": [step]}
        for more, words in [
            ({"failure": {"kinds": ["cells"], "repeats": 20000}}, "20000 repeats"),
            ({"dtype": "c128"}, "budget of 4194304"),
        ]:
            self.assertIn(words, self.tool("replay", "-", stdin=json.dumps(case | more), status=2))


class Blame(EarnedTest):
    def test_a_spoilt_process_invents_and_hides_nothing(self):
        self.check("StaysBroken", "--cases 60", 1)
        self.assertEqual(self.faults(), ["flip: wrong refusal", "roll: wrong cells"])

    def test_a_compiled_write_that_is_not_needed_is_not_blamed(self):
        self.check("CompilesAWrongRoll", "--cases 30", 1)
        self.assertEqual(self.faults(), ["roll: wrong cells"])

    def test_a_skip_inside_a_compilers_own_error(self):
        self.assertIn("unsupported: no roll", self.check("WrapsItsErrors", "--cases 10", 0))

    def test_a_file_from_a_killed_run_has_the_cases_that_it_needs(self):
        words = command("WearsOut", "--law flip.twice --jobs 1")
        with subprocess.Popen([TOOL, *words], stdout=subprocess.DEVNULL) as run:
            while not list(Path().glob("tensorlaws-failures/*.json")):
                self.assertIsNone(run.poll())
                time.sleep(0.02)
            run.send_signal(signal.SIGKILL)
        self.replay("WearsOut", status=1)

    def test_a_shrink_that_ran_out_of_time_says_so(self):
        text = self.check("SlowToShrink", "--law flip.twice --time 6s --fail-fast --jobs 1", 1)
        (failure,) = self.report()["failures"]
        self.assertEqual((failure["shrunk"], failure["partly_shrunk"]), (False, True))
        self.assertIn("partly shrunk", text)
        self.assertNotIn("adapter's profile", text)
        self.assertIn("1 of these would excuse nothing yet", text)

    def test_a_type_that_fails_in_another_way_is_kept_apart(self):
        text = self.check("TwoReasons", "--law flip.step --cases 60", 1)
        self.assertEqual(self.faults(), ["flip: wrong cells", "flip: wrong refusal"])
        self.assertIn("It fails in another way in i32", text)
        (refusal,) = (f for f in self.report()["failures"] if "refusal" in f["fault"])
        self.assertIn("type i32", cases_in(refusal["file"])[0]["failure"]["traits"])


class Leaks(EarnedTest):
    def test_telemetry_is_off(self):
        self.check("TellsItsSettings", "--law flip --cases 5", 0)
        self.assertEqual(Path("settings").read_text(), "11")

    def test_an_adapter_cleans_up(self):
        self.check("KeepsAFolder", "--law flip --cases 5", 0)
        self.assertEqual(list(Path().glob("store*")), [])

    def test_the_child_of_a_thread_is_counted(self):
        text = self.check("HiresAHoarder", "--law flip.twice --cases 1", 1, MEMORY_MIB="100")
        self.assertIn("used more than TENSORLAWS_MEMORY_MIB", text)

    def test_a_worker_in_a_group_of_its_own_ends_with_the_run(self):
        Path("stuck.sh").write_text("echo $$ > pid; exec sleep 600")
        worker = "timeout 600 sh stuck.sh; true"
        self.tool("check", "--worker", worker, status=2, TENSORLAWS_DEADLINE="200ms")
        stat = Path(f"/proc/{int(Path('pid').read_text())}/stat")
        deadline = time.monotonic() + 30
        while stat.exists() and not re.search(r"\) Z", stat.read_text()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
