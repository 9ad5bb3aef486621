"""A known finding excuses its own defect, and no other."""

import json
import math
import re
import sys
from pathlib import Path

from support import ROOT, TOOL, ScratchTest, cases_in

LIBRARIES = Path(__file__).with_name("regressing_libraries.py")
UNRECORDED = {
    "format": "tensorlaws/1",
    "title": "a far roll moves nothing",
    "failure": {"kinds": ["cells"], "op": "roll", "traits": []},
    "steps": [
        {"op": "from_values", "out": "a", "dims": [2, 3], "values": [1, 2, 3, 4, 5, 6]},
        {"op": "flip", "in": "a", "out": "a", "axis": 0},
        {"op": "roll", "in": "a", "out": "a", "axis": 1, "shift": 40},
    ],
}


def subject(library):
    return ("--python", f"{LIBRARIES}:{library}", "--interpreter", sys.executable)


class FindingTest(ScratchTest):
    def check(self, library, flags, status):
        usual = ("--max-cells", "300", "--cases", "200", "--json", "report.json")
        return self.tool("check", *subject(library), *usual, *flags.split(), status=status)

    def report(self):
        return json.loads(Path("report.json").read_text())

    def record(self, library, law):
        self.check(library, f"--law {law} --save known", 1)
        (failure,) = self.report()["failures"]
        return Path(failure["file"])


class Excuses(FindingTest):
    def test_a_second_fault_in_the_operation_is_reported(self):
        self.record("FarRoll", "roll")
        self.assertRegex(
            self.check("FarRoll", "--law roll --known known --seed 1", 0), r"known +\d"
        )
        self.check("FarRollAndVolumes", "--law roll --known known", 1)
        self.assertIn("another way", self.check("FarRollGivesZeros", "--law roll --known known", 1))

        worked = self.check("FarRollAndWholeTurns", "--law roll --known known --save more", 1)
        self.assertIn("This case worked when the known finding", worked)
        self.tool("replay", *subject("FarRoll"), "more")
        self.check("FarRollAndWholeTurns", "--law roll --known known --known more --seed 2", 0)

    def test_what_a_replay_meets_is_told_whichever_laws_are_chosen(self):
        self.record("FarRoll", "roll")
        for library in ["FarRollGivesZeros", "FarRollAndWholeTurns"]:
            text = self.check(library, "--law flip.step --known known", 1)
            self.assertIn("FAILED roll.", text)
            self.assertIn("The run failed", text.splitlines()[-1])
        text = self.check("FarRollDeclinesWholeTurns", "--law flip.step --known known", 0)
        self.assertRegex(text, "is now skipped, because .*no whole turns")

    def test_a_stale_cache_excuses_nothing_that_fails_by_itself(self):
        def check(faults, *flags, status):
            usual = ("--law=permute", "--cases=300", "--max-cells=20000")
            return self.tool("check", f"--subject=mutant:{faults}", *usual, *flags, status=status)

        stale = "permute_plan_is_keyed_by_count"
        check(stale, "--save=known", status=1)
        for file in Path("known").iterdir():
            self.assertIn("earlier requests", cases_in(file)[-1]["failure"]["traits"])
        check(stale, "--known=known", "--seed=1", status=0)
        both = f"{stale}+channel_split_drops_the_pixel_tail"
        check(both, "--known=known", "--seed=1", status=1)

    def test_a_rare_fault_behind_a_stale_cache_is_found_in_a_slow_subject(self):
        self.record("StaleFlip", "flip.step")
        self.check("ListsShapes", "--law flip.step --seed 1", 0)
        self.check("StaleFlipAndLastShape", "--law flip.step --seed 1 --known known", 1)
        self.assertEqual(self.report()["failed"], 1)
        self.assertGreater(self.report()["known"], 40)

    def test_known_deaths_leave_no_other_kept_case_unrun(self):
        (case,) = cases_in(file := self.record("FarRoll", "roll"))

        def whole_turn(*dims):
            source = {"op": "from_values", "out": "a", "dims": dims}
            roll = {"op": "roll", "in": "a", "out": "b", "axis": 0, "shift": 4}
            return {"steps": [{**source, "values": list(range(math.prod(dims)))}, roll]}

        case["worked"] = [*(whole_turn(2, 0, k) for k in range(5)), whole_turn(2, 2)]
        file.write_text(json.dumps(case))
        flags = "--law flip.step --known known"
        self.check("FarRollDiesOnEmpties", f"{flags} --save known", 1)
        self.check("FarRollDiesOnEmpties", flags, 0)
        self.check("FarRollDiesOnEmptiesAndWholeTurns", flags, 1)

    def test_a_mended_finding_is_named_and_fails_a_strict_run(self):
        file = self.record("FarRoll", "roll")
        self.assertIn(f"{file} is mended", self.check("Healthy", "--law roll --known known", 0))
        self.assertEqual(len(self.report()["mended_findings"]), 1)
        self.check("Healthy", "--law roll --known known --strict", 1)

    def test_stray_cells_are_not_recorded(self):
        (case,) = cases_in(self.record("FarRollGivesNoise", "roll"))
        self.assertNotIn("in cell", str(case["failure"]["gave"]))
        self.check("FarRollGivesNoise", "--law roll --known known --seed 1", 0)

    def test_zeros_that_stray_memory_gave_are_no_proof_that_a_case_worked(self):
        self.record("FillsNothing", "construct.filled")
        self.check("FillsNothingInUsedMemory", "--law flip.step --known known", 0)

    def test_a_kept_case_of_zeros_is_held_to_its_cells(self):
        (case,) = cases_in(file := self.record("FarRollGivesNoise", "roll"))
        source = {"op": "from_values", "out": "a", "dims": [3], "values": [0, 0, 0]}
        roll = {"op": "roll", "in": "a", "out": "b", "axis": 0, "shift": 41}
        file.write_text(json.dumps({**case, "worked": [{"steps": [source, roll]}]}))
        self.check("FarRollGivesNoise", "--law flip.step --known known", 1)

    def test_a_refusal_is_told_by_its_words_without_numbers_or_paths(self):
        (case,) = cases_in(self.record("NoTileOf3", "flip"))
        self.assertEqual(case["failure"]["says"], "RuntimeError a tile of is not handled in at")
        self.check("NoTileOf3", "--law flip --known known --seed 1", 0)
        self.assertIn(
            "for a matrix", self.check("NoTileOf3NorMatrix", "--law flip --known known", 1)
        )

    def test_a_finding_on_nans_excuses_no_lost_infinity(self):
        self.record("GatherChangesNans", "gather --dtype f16")
        flags = "--law gather --dtype f16 --known known --seed 1"
        self.check("GatherChangesNans", flags, 0)
        self.check("GatherLosesInfinitiesToo", flags, 1)

    def test_a_crash_is_avoided_and_nothing_else_is_laid_on_it(self):
        (case,) = cases_in(self.record("FlipDiesOnVolumes", "flip.step"))
        self.assertIn("rank above 2", case["failure"]["traits"])
        Path("deaths").unlink()
        self.check("FlipDiesOnVolumes", "--law flip.twice --known known --seed 1", 0)
        self.assertGreater(self.report()["known"], 20)
        self.assertEqual(Path("deaths").read_text().split(), ["once"])
        text = self.check("FlipDiesAndRollFailsOnce", "--law program.at_end --known known", 1)
        self.assertIn("flaky", text)

    def test_a_crash_is_known_however_the_process_dies(self):
        self.record("FlipDiesOnVolumes", "flip.step")
        flags = "--law flip.step --known known"
        self.check("FlipTrapsOnVolumes", flags, 0)
        self.check("FlipExitsOnVolumes", flags, 0)
        self.assertIn("another way", self.check("FlipRunsOutOfMemoryOnVolumes", flags, 1))

    def test_any_operation_alone_is_refused(self):
        failure = {"kinds": ["cells"], "op": "roll", "traits": ["any operation"]}
        Path("all.json").write_text(json.dumps({**UNRECORDED, "failure": failure}))
        self.assertIn("would excuse everything", self.check("FarRoll", "--known all.json", 2))

    def test_an_empty_folder_is_fine_and_a_missing_one_is_not(self):
        Path("empty").mkdir()
        self.check("Healthy", "--law flip --known empty", 0)
        self.assertIn('known findings "absent"', self.check("Healthy", "--known absent", 2))

    def test_an_extended_adapter_brings_its_findings(self):
        flags = ["--law", "permute.refusals", "--cases", "1000"]
        Path("empty").mkdir()
        self.tool("check", *subject("Extended"), *flags, "--known", "empty")
        self.tool("check", *subject("Extended"), *flags, "--known", "none", "--fail-fast", status=1)


class Causes(FindingTest):
    def test_one_line_that_raises_is_one_finding_in_every_operation(self):
        self.record("OneAssertion", "[fr][lo][il][pl]")
        self.check("OneAssertion", "--law program --known known --seed 1", 0)

    def test_an_operation_that_is_built_on_another_shares_its_finding(self):
        (case,) = cases_in(self.record("FlipBySlice", "flip"))
        self.assertEqual(case["failure"]["op"], "slice")
        self.check("FlipBySlice", "--law flip --known known --seed 1", 0)

    def test_a_rewrite_that_takes_any_step_before_it_is_tied_to_none(self):
        Path("known").mkdir()
        file = Path("known/roll.json")
        source = {"op": "from_values", "out": "a", "dims": [7, 5], "values": list(range(35))}
        roll = {"op": "roll", "in": "a", "out": "a", "axis": 1, "shift": 3}
        permute = {"op": "permute", "in": "a", "out": "a", "axes": [1, 0]}
        failure = {"kinds": ["cells"], "op": "roll", "traits": ["after permute"]}
        steps = [source, permute, roll, {"op": "inspect", "in": "a"}]
        file.write_text(json.dumps({**UNRECORDED, "calls": 1, "failure": failure, "steps": steps}))
        self.tool("shrink", *subject("FusesRollWithAnything"), file)
        (case,) = cases_in(file)
        self.assertIn("worked", case)
        self.assertNotIn("after", str(case["failure"]["traits"]))

    def test_a_compiler_s_refusal_is_known_whichever_step_takes_the_blame(self):
        failure = {
            "kinds": ["wrong refusal"],
            "op": "clone",
            "traits": ["any operation", "negative axis"],
            "says": "RuntimeError the pass that folds flips has lost a node",
        }
        steps = [
            UNRECORDED["steps"][0],
            {"op": "flip", "in": "a", "out": "b", "axis": -1},
            {"op": "clone", "in": "b", "out": "c"},
            {"op": "inspect", "in": "c"},
        ]
        finding = {**UNRECORDED, "calls": 1, "failure": failure, "steps": steps, "worked": []}
        Path("known.json").write_text(json.dumps(finding))
        self.check("RefusesLate", "--law flip --known known.json", 0)
        self.assertGreater(self.report()["known"], 20)

    def test_a_refusal_does_not_shrink_into_another_defect_with_its_words(self):
        steps = [
            {"op": "from_values", "out": "a", "dims": [2, 3], "values": [1, 2, 3, 4, 5, 6]},
            {"op": "flip", "in": "a", "out": "b", "axis": 0},
            {"op": "roll", "in": "b", "out": "c", "axis": 1, "shift": 1},
            {"op": "inspect", "in": "c"},
        ]
        fault = self.fault_of(subject("RefusesToRollAFlip"), steps, calls=1)
        self.assertEqual(fault, "roll: wrong refusal")

    def test_a_routine_that_operations_share_is_one_finding(self):
        fault = ("--subject", "mutant:scalar_splat_clears_negative_zero", "--max-cells", "300")
        self.tool("check", *fault, "--law", "view", "--cases", "300", "--save", "known", status=1)
        (file,) = Path("known").iterdir()
        self.assertIn("any operation", cases_in(file)[0]["failure"]["traits"])


class Shrink(FindingTest):
    def test_an_older_file_excuses_nothing_until_it_is_recorded(self):
        file = Path("old file.json")
        file.write_text(json.dumps(UNRECORDED))
        text = self.tool("check", *subject("FarRoll"), "--law=roll.add", "--known", file, status=1)
        command = re.search(r"To record it: (.*)", text)[1]
        self.assertEqual(self.run_command("bash", "-c", command).returncode, 0)
        (case,) = cases_in(file)
        self.assertEqual((case["title"], len(case["steps"])), (UNRECORDED["title"], 3))
        self.assertEqual(case["steps"][0]["dims"], [2])
        self.tool("check", *subject("FarRoll"), "--law=roll.add", "--known", file)
        self.assertEqual(json.loads(self.tool("eval", file))["worked"], case["worked"])

    def test_a_file_that_cannot_be_shrunk_is_left_as_it_is(self):
        text = json.dumps(UNRECORDED)
        files = {"passes.json": text, "two.jsonl": f"{text}\n{text}", "bad.json": "{"}
        for name, contents in files.items():
            Path(name).write_text(contents)
        self.assertIn("does not fail", self.tool("shrink", *subject("Healthy"), "passes.json"))
        run = self.run_command(TOOL, "shrink", *subject("FarRoll"), "bad.json", "two.jsonl")
        self.assertEqual(run.returncode, 2)
        self.assertIn("several cases", run.stdout)
        self.assertEqual({name: Path(name).read_text() for name in files}, files)

    def test_every_shipped_finding_is_recorded(self):
        files = list(ROOT.glob("libraries/*/known/*.json"))
        self.assertTrue(files)
        self.assertEqual([file for file in files if "worked" not in cases_in(file)[-1]], [])


class Scripts(FindingTest):
    def test_a_script_fails_until_the_defect_is_mended(self):
        for library, law in [("FarRoll", "roll"), ("NoTileOf3", "flip")]:
            with self.subTest(library):
                script = self.record(library, law).with_suffix(".repro.py").read_text()
                self.assertIn("cells(1.0, 2.0", script)
                self.assertEqual(self.run_command(sys.executable, "-Bc", script).returncode, 1)
                mended = script.replace(f"[{library!r}]", "['Healthy']")
                self.assertEqual(self.run_command(sys.executable, "-Bc", mended).returncode, 0)
