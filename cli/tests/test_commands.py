"""The tool's commands, their exit statuses, and what they save."""

import json
import math
import os
import pty
import re
import subprocess
from pathlib import Path

from support import ROOT, TOOL, ScratchTest, cases_in

FAMILIES = [
    "reshape_output",
    "reshape_write",
    "shape",
    "index",
    "construct",
    "access",
    "clone",
    "reshape",
    "permute",
    "transpose",
    "broadcast",
    "slice",
    "signed",
    "unit_axis",
    "flip",
    "index_select",
    "gather",
    "scatter",
    "subscript",
    "replace",
    "split",
    "concat",
    "stack",
    "pad",
    "tile",
    "repeat",
    "roll",
    "where",
    "pick",
    "put",
    "triangle",
    "view",
    "program",
]
FAULT = ("--subject", "mutant:clone_shares", "--law", "clone.independent", "--cases", "50")


class Usage(ScratchTest):
    def test_help_and_version(self):
        self.assertIn("Exit status", self.tool("--help"))
        self.assertIn("--max-cells", self.tool("check", "--help"))
        self.assertRegex(self.tool("--version"), r"^tensorlaws \d+\.\d+\.\d+\n$")

    def test_every_family_is_listed_with_its_refusals(self):
        names = [line.split()[0] for line in self.tool("laws").splitlines()]
        self.assertEqual(
            [name for name in names if name.endswith(".refusals")],
            [f"{f}.refusals" for f in FAMILIES],
        )

    def test_bad_usage_names_the_cause(self):
        for arguments, cause in [
            ([], "a command is needed"),
            (["chekc"], "chekc"),
            (["check", "--sede", "1"], "--sede"),
            (["check", "--seed", "-1"], '--seed: "-1"'),
            (["check", "--cases", "0"], '--cases: "0"'),
            (["check", "--time", "soon"], '--time: "soon"'),
            (["check", "--time", "1s", "--cases", "1"], "excludes"),
            (["check", "--law", "nothing*"], "matches no law"),
            (["check", "--subject", "mutant:none"], "no planted fault"),
            (["check", "--known", "absent"], 'no folder of known findings "absent"'),
            (["check", "--law", "flip", "--cases", "1", "--json", "no/such/file"], "cannot write"),
            (["replay", "."], "holds no .json"),
            (["replay", "absent.json"], "No such file"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.tool(*arguments, status=2))


class Check(ScratchTest):
    def shrunk(self, fault):
        """The steps of the smallest case that a planted fault is saved as."""
        subject = ("--subject", f"mutant:{fault}")
        self.tool("check", *subject, "--cases", "30", "--save", fault, status=1)
        self.tool("replay", *subject, fault, status=1)
        for healthy in ("reference", "impl", "impl-views", "mutant:healthy"):
            self.assertIn(" 0 failed, 0 skipped", self.tool("replay", "--subject", healthy, fault))
        return min((cases_in(file)[-1]["steps"] for file in Path(fault).iterdir()), key=len)

    def test_a_count_that_wraps(self):
        source, reshape = self.shrunk("count_wraps_at_32_bits")
        self.assertIn(source["dims"], ([], [0]))
        self.assertEqual(reshape["expect"], {"refused": True})
        self.assertEqual(math.prod(reshape["dims"]) % 2**32, math.prod(source["dims"]))
        # Two extents would do, but one of them would be extreme, and none of these is.
        self.assertLessEqual(len(reshape["dims"]), 3)

    def test_a_reshape_that_zeroes_the_padding(self):
        source, _, observe = self.shrunk("reshape_zeroes_the_padding")
        self.assertEqual(
            (source["dims"], source["value"], observe["index"]), ([3], "0x3f800000", 3)
        )

    def test_a_write_that_touches_its_neighbour(self):
        source, write, _ = self.shrunk("write_touches_its_neighbour")
        self.assertEqual((source["dims"], write["at"]), ([2], [0]))

    def test_faults_of_views_shrink_to_five_steps(self):
        for fault in ("reshape_takes_a_view_for_dense", "squeeze_forgets_offset", "clone_shares"):
            self.assertLessEqual(len(self.shrunk(fault)), 5)

    def test_a_large_failure_gives_a_small_file_and_report(self):
        subject = ("--subject", "mutant:flat_write_index_is_16_bits")
        report = self.tool("check", *subject, "--law", "[av]*", "--fail-fast", status=1)
        (file,) = Path("tensorlaws-failures").iterdir()
        self.assertLess(file.stat().st_size, 2000)
        self.assertLess(len(report[report.index("  Law:") :]), 2000)
        self.tool("replay", *subject, file, status=1)

    def test_the_number_of_jobs_changes_nothing(self):
        run = ("check", "--subject", "mutant:squeeze_forgets_offset", "--cases", "60")
        self.assertEqual(
            self.tool(*run, "--jobs", "1", status=1), self.tool(*run, "--jobs", "5", status=1)
        )

    def test_a_bad_view_takes_the_blame_in_a_long_program_and_for_a_later_crash(self):
        run = ("check", "--subject", "mutant:squeeze_forgets_offset", "--cases", "60")
        faults = re.findall(r"Fault: (\w+): (.*)", self.tool(*run, status=1))
        self.assertEqual(sorted(faults), [("squeeze", "crash"), ("squeeze", "wrong cells")])

    def test_the_json_report_has_counts_and_coverage(self):
        self.tool(
            "check", "--law", "permute", "--cases", "100", "--seed", "random", "--json", "r.json"
        )
        laws = {law["name"]: law for law in json.loads(Path("r.json").read_text())["laws"]}
        self.assertEqual((laws["permute.cells"]["run"], laws["permute.cells"]["skipped"]), (100, 0))
        self.assertGreater(laws["permute.refusals"]["coverage"]["refused 14"], 0.1)

    def test_a_json_report_on_standard_output_keeps_the_log(self):
        Path("log").write_text("earlier\n")
        self.run_command(
            "sh", "-c", '"$0" check --law flip --cases 5 --json /dev/stdout >>log', TOOL
        )
        self.assertRegex(Path("log").read_text(), r"(?s)^earlier\nChecking.*tensorlaws-report/1")

    def test_a_json_report_goes_through_a_link(self):
        Path("real.json").write_text("old")
        Path("link.json").symlink_to("real.json")
        self.tool("check", "--law", "flip", "--cases", "5", "--json", "link.json")
        self.assertEqual(json.loads(Path("real.json").read_text())["failed"], 0)

    def test_a_json_report_with_no_folder_is_refused_before_the_run(self):
        result = self.run_command(TOOL, "check", "--time", "1h", "--json", "absent/report.json")
        self.assertEqual((result.returncode, result.stdout), (2, ""))

    def test_a_known_finding_is_counted_until_it_stops_failing(self):
        self.tool("check", *FAULT, "--save", "known", status=1)
        self.assertRegex(
            self.tool("check", *FAULT, "--known", "known"), r"0 failed, 0 skipped, [1-9]\d* known"
        )
        self.assertIn("no longer fails", self.tool("check", *FAULT[2:], "--known", "known"))

    def test_a_known_finding_does_not_excuse_another_operation(self):
        self.tool("check", *FAULT, "--save", "known", status=1)
        for file in Path("known").iterdir():
            (case,) = cases_in(file)
            file.write_text(json.dumps({**case, "failure": {**case["failure"], "op": "flip"}}))
        self.assertIn("excuses nothing", self.tool("check", *FAULT, "--known", "known", status=1))

    def test_saving_twice_keeps_one_file_and_overwrites_no_other(self):
        for _ in range(2):
            self.tool("check", *FAULT, "--save", "saved", status=1)
        files = list(Path("saved").iterdir())
        files[0].write_text("edited")
        self.tool("check", *FAULT, "--save", "saved", status=1)
        self.assertEqual(
            (files[0].read_text(), len(list(Path("saved").iterdir()))), ("edited", len(files) + 1)
        )

    def test_a_case_that_cannot_be_saved_is_printed(self):
        Path("file").touch()
        self.assertIn(
            '"format": "tensorlaws/1"', self.tool("check", *FAULT, "--save", "file/under", status=1)
        )
        full = self.run_command(
            "bash", "-c", 'ulimit -f 0; "$@"', "-", TOOL, "check", *FAULT, TENSORLAWS_ISOLATE="0"
        )
        self.assertEqual(full.returncode, 1)
        self.assertIn('"format": "tensorlaws/1"', full.stdout)
        self.assertEqual(list(Path("tensorlaws-failures").iterdir()), [])

    def test_the_printed_command_works_for_any_folder_name(self):
        for folder in ("it's $(touch pwned) é", "line\nbreak \x1b[2J"):
            report = self.tool("check", *FAULT, "--save", folder, status=1)
            self.assertNotIn("\x1b", report)
            replay = self.run_command("bash", "-c", re.search(r"Replay: (.*)", report)[1])
            self.assertIn("0 passed, 1 failed, 0 skipped", replay.stdout)
        self.assertFalse(Path("pwned").exists())

    def test_verbose_gives_the_table_by_law(self):
        run = ("check", "--law", "flip", "--cases", "10")
        self.assertNotIn("flip.twice", self.tool(*run))
        self.assertRegex(self.tool(*run, "--verbose"), r"passed +flip.twice +10 ")

    def test_progress_shows_only_on_a_terminal(self):
        run = (TOOL, "check", "--law", "flip", "--cases", "10")
        self.assertEqual(self.run_command(*run).stderr, "")
        ours, theirs = pty.openpty()
        subprocess.run(run, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
        self.assertRegex(os.read(ours, 4096), rb"\d+% done, \S+ s left, 0 failures")


class OtherLanguages(ScratchTest):
    def test_an_export_is_repeatable_and_replays_clean(self):
        for profile, subject in (("spec", "impl"), ("views", "impl-views")):
            run = ("export", "--cases", "15", "--profile", profile, "--seed")
            cases = self.tool(*run, "3")
            self.assertEqual(cases, self.tool(*run, "3"))
            self.assertNotEqual(cases, self.tool(*run, "4"))
            lines = cases.splitlines()
            plain = [line for line in lines if '"into"' not in line]
            self.assertEqual(
                {json.loads(line)["law"] for line in set(lines) - set(plain)}
                - {"destination.overlap"},
                {"destination.cells"},
            )
            for name, sent in (("reference", lines), (subject, plain)):
                replayed = self.tool("replay", "--subject", name, "-", stdin="\n".join(sent))
                self.assertEqual(replayed, f"{len(sent)} passed, 0 failed, 0 skipped\n")

    def test_eval_gives_what_numpy_recorded(self):
        recorded = cases_in(ROOT / "properties/regressions/layout.jsonl")
        bare = [
            {**c, "steps": [{k: v for k, v in s.items() if k != "expect"} for s in c["steps"]]}
            for c in recorded
        ]
        filled = self.tool("eval", "-", stdin="\n".join(map(json.dumps, bare))).splitlines()
        for case, line in zip(recorded, filled, strict=True):
            for step, ours in zip(case["steps"], json.loads(line)["steps"], strict=True):
                self.assertEqual(step.get("expect", ours["expect"]), ours["expect"])

    def test_one_changed_bit_fails_a_replay(self):
        case = cases_in(ROOT / "properties/regressions/records.jsonl")[-1]
        expect = case["steps"][-1]["expect"]
        expect["value"] = f"0x{int(expect['value'], 16) ^ 1:08x}"
        self.assertTrue(
            self.tool("replay", "-", stdin=json.dumps(case), status=1).endswith(
                "0 passed, 1 failed, 0 skipped\n"
            )
        )
