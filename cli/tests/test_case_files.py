"""Case files as people save them, and as they go wrong."""

import json
import os
import re
from pathlib import Path

from support import ROOT, TOOL, ScratchTest, as_people_save

STEPS = [
    {"op": "from_values", "out": "a", "dims": [2], "values": [1, "0x7fa0000f"]},
    {"op": "flip", "in": "a", "out": "b", "axis": 0, "expect": {"values": ["0x7fa0000f", 1]}},
]
CASE = {"format": "tensorlaws/1", "title": "café", "steps": STEPS}
LINE = json.dumps(CASE, ensure_ascii=False)
PRETTY = json.dumps(CASE, indent="\t")
FORMAT_FILES = sorted((ROOT / "properties/regressions").rglob("*format*.json"))


def with_steps(*steps, **fields):
    return json.dumps({**CASE, **fields, "steps": list(steps)})


def after_a(op, **fields):
    return with_steps(STEPS[0], {"op": op, "in": "a", "out": "b", **fields}, profile="wide")


class AsPeopleSaveThem(ScratchTest):
    def test_each_gives_the_same_as_the_clean_file(self):
        two = f"{LINE}\n{LINE}\n"
        clean = self.tool("eval", "-", stdin=two)
        for name, text in {
            "BOM": "\ufeff" + two,
            "two files joined": f"\ufeff{LINE}\n\ufeff{LINE}\n",
            "CRLF": two.replace("\n", "\r\n"),
            "CR": two.replace("\n", "\r"),
            "blank lines": f"\n \n{LINE}\n\t\n\n{LINE}\n\n",
            "no final newline": two.rstrip(),
            "no separator": LINE + LINE,
            "pretty": f"{PRETTY}\n{PRETTY}",
            "a list": "\ufeff" + json.dumps([CASE, CASE], indent=2),
            "commas between": f"{LINE},\n{LINE},\n",
            "sorted keys": json.dumps(CASE, sort_keys=True) * 2,
            "null for absent": two.replace('"steps"', '"law": null, "steps"'),
            "2.0": two.replace("[2]", "[2.0]").replace('"axis": 0', '"axis": -0.0'),
            "exponents": two.replace("[2]", "[20E-1]").replace("[1,", "[0.1e+1,"),
            "upper-case hex": two.replace("0x7fa0000f", "0X7FA0000F"),
        }.items():
            with self.subTest(name):
                Path("a file.TXT").write_bytes(text.encode())
                self.assertEqual(self.tool("eval", "a file.TXT"), clean)
                self.assertEqual(
                    self.tool("replay", "a file.TXT"), "2 passed, 0 failed, 0 skipped\n"
                )

    def test_so_does_each_file_of_the_format(self):
        def answers(file):
            return [json.loads(line) for line in self.tool("eval", file).splitlines()]

        for file in FORMAT_FILES:
            clean = answers(file)
            for name, text in as_people_save(file).items():
                with self.subTest(file=file, saved=name):
                    Path("case.json").write_bytes(text.encode())
                    self.assertEqual(answers("case.json"), clean)
                    if "kernel" not in clean[0]:  # Those replay only in their own test.
                        report = self.tool("replay", "--subject", "reference", "case.json")
                        self.assertEqual(report, f"{len(clean)} passed, 0 failed, 0 skipped\n")

    def test_so_does_a_narrow_float_with_an_exponent_or_in_upper_case(self):
        text = (ROOT / "properties/regressions/types/format-1.json").read_text()
        Path("case.json").write_text(text.replace("1.5", "15e-1").replace("0xc", "0XC"))
        self.assertEqual(self.tool("eval", "case.json"), self.tool("eval", "-", stdin=text))
        self.assertIn("1 passed", self.tool("replay", "--subject", "reference", "case.json"))

    def test_those_files_hold_each_name_that_the_readers_know(self):
        held = "".join(file.read_text() for file in FORMAT_FILES)
        readers = "".join(file.read_text() for file in (ROOT / "runner/cases").glob("*.[ch]pp"))
        names = set(re.findall(r'(?:required|optional)\(\s*("\w+")', readers))
        self.assertLessEqual({'"breaks"', '"twists"', '"resize"'}, names)
        names.remove('"dtypes"')  # Only an adapter's profile has that.
        self.assertEqual({name for name in names if name + ":" not in held}, set())

    def test_any_file_name(self):
        for name in ("[a,b]", "*", "-dash", "check", os.fsdecode(b"\xff\n.json")):
            Path(name).write_text(LINE)
            self.assertEqual(self.tool("replay", "--", name), "1 passed, 0 failed, 0 skipped\n")

    def test_an_integer_written_with_a_point_is_exact(self):
        text = LINE.replace('"axis": 0', '"axis": 9007199254740993.0')
        self.assertIn('"axis":9007199254740993,', self.tool("eval", "-", stdin=text))

    def test_a_linked_folder_is_replayed(self):
        for folder in ("cases", "elsewhere"):
            Path(folder).mkdir()
            Path(folder, "one.json").write_text(LINE)
        Path("cases/more").symlink_to("../elsewhere")
        self.assertIn("2 passed", self.tool("replay", "cases"))

    def test_a_rank_that_impl_cannot_hold_is_skipped(self):
        step = {"op": "filled", "out": "a", "dims": [1] * 9, "value": 0}
        cases = LINE + with_steps(step, profile={"max_rank": 12})
        self.assertIn("1 passed, 0 failed, 1 skipped", self.tool("replay", "-", stdin=cases))

    def test_an_index_list_may_be_longer_than_any_other(self):
        case = after_a("index_select", axis=0, indices=[1, 0] * 3_500_000)
        self.assertIn("1 passed, 0 failed, 0 skipped", self.tool("replay", "-", stdin=case))

    def test_eval_prints_no_control_character(self):
        printed = self.tool("eval", "-", stdin=with_steps(*STEPS, title="\x9b\x7f\u202e"))
        self.assertTrue(printed.strip().isprintable(), printed)

    def test_a_title_stays_text(self):
        wrong = with_steps({**STEPS[0], "expect": {"dims": []}}, title="\x1b[2J\n1 passed")
        self.assertIn(r"\x1b[2J\n1 passed", self.tool("replay", "-", stdin=wrong, status=1))


class BadFiles(ScratchTest):
    def refused(self, text, *parts):
        Path("bad.json").write_bytes(text if isinstance(text, bytes) else text.encode())
        # A sanitizer's shadow memory does not fit under a limit on addresses.
        limit = "" if b"__asan_init" in Path(TOOL).read_bytes() else "ulimit -v 1048576;"
        for command in ("replay", "eval"):
            result = self.run_command("bash", "-c", f'{limit} "$@"', "-", TOOL, command, "bad.json")
            self.assertEqual(result.returncode, 2, result.stdout[:500])
            for part in ("bad.json:", *parts):
                self.assertIn(part, result.stderr)

    def test_the_place_and_the_cause_are_named(self):
        flip = STEPS[1]
        for text, *parts in [
            ("", "empty"),
            ("\ufeff\n\n", "empty"),
            (f"{LINE}\n{LINE[:-9]}", ":2:", "cut short"),
            (f"[{LINE}", "cut short"),
            (LINE.encode("latin-1"), ":1:", "not UTF-8"),
            (LINE.encode("utf-16"), "not UTF-8"),
            (LINE.encode("utf-16-le"), "not UTF-8"),
            (f"{LINE}\n// note", ":2:1", "cannot start with"),
            (LINE.replace("[2]", "[2,]"), "not JSON"),
            (LINE.replace("[1,", "[-Infinity,"), "write the bits"),
            (PRETTY.replace('"axis"', '"axsi"'), ":16: step 2", 'unknown field "axsi"'),
            (LINE.replace('"title"', '"colour"'), 'unknown field "colour"'),
            (LINE.replace('"axis": 0', '"axis": 0, "axis": 0'), '"axis" is repeated'),
            (LINE.replace("flip", "matmul"), "step 2", 'unknown op "matmul"'),
            (after_a("split", axis=0, sizes=[1, 1], piece=2), "there is no piece 2"),
            (after_a("concat", axis=0, **{"with": ["z"]}), 'no step has made the tensor "z"'),
            (after_a("pad", before=[0], after=[0], mode="mirror"), '"mode"', "mirror"),
            (after_a("subscript", items=["all"]), '"items"', "is not an integer, a slice"),
            (after_a("subscript", items=[{"indices": [0], "step": 1}]), 'unknown field "step"'),
            (after_a("where", mask=[1, 0], **{"from": "a"}), '"mask"'),
            (with_steps(*STEPS, format="tensorlaws/2", dtype="f16"), "newer format"),
            (LINE.replace("[2]", "[2.5]"), '"dims"', "fraction"),
            (LINE.replace("[2]", "[2.00000000000000000001]"), "fraction"),
            (LINE.replace("[2]", "[9223372036854775808]"), "out of the range"),
            (LINE.replace("[2]", "[-9223372036854775809]"), "out of the range"),
            (LINE.replace("[2]", '["2"]'), "not an integer"),
            (LINE.replace("0x7fa0000f", "0x7fa0000f0"), "32 bits"),
            (with_steps(flip), 'no step has made the tensor "a"'),
            (with_steps({**STEPS[0], "dims": [3]}, flip), 'no step has made the tensor "a"'),
            (with_steps(STEPS[0], {"op": "observe", "in": "a", "index": -1}), "out of the range"),
            (with_steps(STEPS[0], {**flip, "expect": {"refused": 1, "dims": []}}), "nothing else"),
            (with_steps(*STEPS, profile="narrow"), '"profile"'),
            (with_steps(), "at least one step"),
        ]:
            with self.subTest(parts):
                self.refused(text, *parts)

    def test_input_past_a_limit_is_refused_in_little_memory(self):
        big = {"op": "filled", "out": "a", "dims": [4096, 4096], "value": 0}
        for text, cause in [
            ('{"steps": ' + "[" * 1_000_000, "nesting"),
            (with_steps(STEPS[0], *[{"op": "inspect", "in": "a"}] * 100_000), "limit of 100000"),
            (with_steps({**big, "dims": [65535, 65535]}, profile="wide"), "cell budget"),
            (
                with_steps({**STEPS[0], "values": {"pattern": "zeros", "count": 2**40}}),
                "cell budget",
            ),
            (with_steps(*[big] * 100, profile="wide"), "more than the limit"),
            (with_steps({**big, "dims": [1] * 2000}), "limit of 1024"),
            (with_steps(*STEPS, title="x" * 2_000_000), "bytes"),
            ('{"steps": [' + '"0x00000000",' * 7_000_000, "values"),
            ('{"steps": [' + f'"{"x" * 500_000}",' * 300, "a long string counts as several"),
        ]:
            with self.subTest(cause):
                self.refused(text, cause)
