"""Element types, options and the profile's value fields, through the tool."""

import json
import re
import sys
from pathlib import Path

from support import ROOT, TOOL, ScratchTest, cases_in

LIBRARIES = """
import runpy
import numpy as np
NumPy = runpy.run_path({numpy!r})["Adapter"]

class WideFlip(NumPy):
    def flip(self, t, axis):
        return super().flip(t[...] if t.itemsize != 8 else np.zeros_like(t), axis)

class EveryFlip(NumPy):
    def flip(self, t, axis): return np.zeros_like(super().flip(t, axis))

class Fortran(NumPy):
    def flip(self, t, axis): return t if self.order == "F" else super().flip(t, axis)

class JoinsOneInPlace(NumPy):
    def concat(self, tensors, axis):
        joined = super().concat(tensors, axis)
        return tensors[0] if len(tensors) == 1 and tensors[0].flags.writeable else joined

class MaySliceInPlace(JoinsOneInPlace):
    def profile(self): return {{**super().profile(), "aliasing": {{"slice": "may"}}}}

class RollSpoilsItsInput(NumPy):
    def roll(self, t, axis, shift):
        rolled = super().roll(t, axis, shift)
        t[...] = 0
        return rolled

class WideFlipAndRoll(WideFlip):
    def roll(self, t, axis, shift):
        return super().roll(t if t.itemsize != 8 else np.zeros_like(t), axis, shift)

class AssignsCellByCell(NumPy):
    def profile(self): return {{**super().profile(), "overlapping_assign": True}}
    def assign(self, target, source):
        if target.shape != source.shape or target.size == 0: return super().assign(target, source)
        for at in np.ndindex(target.shape): target[at] = source[at]

class AlsoAssignsZeros(AssignsCellByCell):
    def assign(self, target, source):
        keeps = source.flags.c_contiguous or np.may_share_memory(target, source)
        super().assign(target, source if keeps else np.zeros_like(source))

class Quiets(NumPy):
    def flip(self, t, axis):
        return super().flip(np.where(t != t, self.dtype.type(0), t), axis)
    def profile(self): return {{**super().profile(), "aliasing": "may"}}

class QuietsAndSaysSo(Quiets):
    def profile(self): return {{**super().profile(), "nans": False}}
"""


def case(dtype, *values, **fields):
    step = {"op": "from_values", "out": "a", "dims": [len(values)], "values": list(values)}
    return json.dumps({"format": "tensorlaws/1", "dtype": dtype, "steps": [step], **fields})


class Files(ScratchTest):
    def evaluated(self, text):
        return json.loads(self.tool("eval", "-", stdin=text))["steps"][0]["expect"]["values"]

    def test_a_plain_number_is_the_element_that_equals_it(self):
        for dtype, values, bits in [
            ("bool", [0, 1, True], ["0x00", "0x01", "0x01"]),
            ("i8", [-128, 127.0, "0xF"], ["0x80", "0x7f", "0x0f"]),
            ("i64", [2**53 + 1, -1], ["0x0020000000000001", "0xffffffffffffffff"]),
            ("f16", [1.5, -0.0, 2**-24, 65504], ["0x3e00", "0x8000", "0x0001", "0x7bff"]),
            ("bf16", [-2], ["0xc000"]),
            ("f64", [0.1], ["0x3fb999999999999a"]),
            ("c64", [1], ["0x000000003f800000"]),
            ("c128", ["0x1" + "0" * 16], ["0x" + "0" * 15 + "1" + "0" * 16]),
        ]:
            self.assertEqual(self.evaluated(case(dtype, *values)), bits)

    def test_a_bad_type_or_value_names_its_cause(self):
        for text, cause in [
            (case("f8", 0), 'unknown type "f8"'),
            (case("i8", "0x100"), "too wide for i8"),
            (case("i8", 128), "not a number that i8 holds"),
            (case("u8", -1), "not a number that u8 holds"),
            (case("i32", 1.5), "not a number that i32 holds"),
            (case("f16", 0.1), "not a number that f16 holds"),
            (case("f16", 65536), "not a number that f16 holds"),
            (case("f64", 2**53 + 1), "not a number that f64 holds"),
            (case("bool", 2), "0 or 1"),
            (case("bool", "0x02"), "0 or 1"),
            (case("i8", 0, options=[1]), '"options": a list is not an object'),
        ]:
            self.assertIn(cause, self.tool("replay", "-", stdin=text, status=2))

    def test_a_type_that_the_subject_lacks_is_skipped(self):
        self.assertIn(
            "has no type i8", self.run_command(TOOL, "replay", "-", stdin=case("i8", 1)).stdout
        )

    def test_export_takes_a_profile_as_an_object_or_a_file(self):
        profile = {"dtypes": ["f16", "c128"], "options": {"n": [1, 2]}, "nans": False}
        Path("profile.json").write_text("\ufeff" + json.dumps(profile, indent=1), newline="\r\n")
        export = ("export", "--law", "pad.cells", "--profile")
        text = self.tool(*export, json.dumps(profile))
        self.assertEqual(self.tool(*export, "profile.json"), text)
        cases = [json.loads(line) for line in text.splitlines()]
        self.assertEqual(len({(one["dtype"], one["options"]["n"]) for one in cases}), 4)
        halves = [int(bits, 16) & 0x7FFF for bits in re.findall(r'"(0x.{4})"', text)]
        self.assertEqual(max(halves), 0x7C00)
        self.assertIn("100 passed", self.tool("replay", "--subject", "reference", "-", stdin=text))
        self.assertIn("max_rnak", self.tool(*export, '{"max_rnak": 1}', status=2))
        self.assertIn("absent.json", self.tool(*export, "absent.json", status=2))

    def test_no_huge_empty_shape_is_sent_unless_the_profile_has_them(self):
        export = ("export", "--law", "shape", "--cases", "300", "--profile")
        for allowed in (True, False):
            text = self.tool(*export, json.dumps({"huge_empty_shapes": allowed}))
            shapes = re.findall(r'"expect":\{"dims":\[([^]]*)', text)
            self.assertEqual(any(re.search(r"\d{5}", shape) for shape in shapes), allowed)


class Subjects(ScratchTest):
    def choose(self, name):
        numpy = str(ROOT / "libraries/numpy/numpy_adapter.py")
        Path("a.py").write_text(LIBRARIES.format(numpy=numpy))
        self.subject = ("--python", f"a.py:{name}", "--interpreter", sys.executable)
        return self.subject

    def check(self, name, *flags, status, law="flip.twice"):
        self.choose(name)
        laws = ("--law", law, "--cases", "200", "--max-cells", "2000")
        return self.tool("check", *self.subject, *laws, "--save", name, *flags, status=status)

    def test_a_failure_shrinks_toward_f32_and_the_first_options(self):
        self.assertRegex(
            self.check("EveryFlip", status=1), "fails in f32, and in .*other type.* too"
        )
        (saved,) = cases_in(next(Path("EveryFlip").glob("*.json")))
        first = {"order": "C", "index_dtype": "i64", "index_layout": "dense", "route": "buffer"}
        self.assertEqual((saved.get("dtype"), saved["options"]), (None, first))

    def test_a_finding_excuses_its_own_types_alone(self):
        self.assertIn("It passes in bool, i8", self.check("WideFlip", status=1))
        (saved,) = cases_in(next(Path("WideFlip").glob("*.json")))
        (types,) = [trait for trait in saved["failure"]["traits"] if trait.startswith("type ")]
        self.assertEqual(set(types.split(" or ")), {"type i64", "type f64", "type c64"})
        self.check("WideFlip", "--known", "WideFlip", status=0)
        self.check("WideFlip", "--dtype", "i32", status=0)
        self.check("EveryFlip", "--known", "WideFlip", status=1)

    def test_a_finding_of_overlap_excuses_no_assign_between_other_tensors(self):
        self.check("AssignsCellByCell", law="view.overlap", status=1)
        known = ("--known", "AssignsCellByCell")
        self.check("AssignsCellByCell", *known, law="view.overlap", status=0)
        (saved,) = cases_in(next(Path("AssignsCellByCell").glob("*.json")))
        self.assertIn("overlapping operands", saved["failure"]["traits"])
        report = self.check("AlsoAssignsZeros", *known, law="view.assign", status=1)
        self.assertRegex(report, r"Cases: .* 0 known")

    def test_an_option_is_shown_saved_replayed_counted_and_pinned(self):
        report = self.check("Fortran", "--json", "report.json", status=1)
        self.assertIn('lib.begin("f32", {"order": "F", "index_dtype": "i64", ', report)
        (law,) = json.loads(Path("report.json").read_text())["laws"]
        self.assertLessEqual({"option order=F", "type f32"}, set(law["coverage"]))
        self.tool("replay", *self.subject, "Fortran", status=1)
        self.tool("replay", "--subject", "reference", "Fortran")
        (saved,) = cases_in(next(Path("Fortran").glob("*.json")))
        self.tool("replay", *self.subject, "-", stdin=json.dumps({**saved, "options": {"x": 1}}))
        self.check("Fortran", "--option", "order=C", status=0)

    def test_a_copy_that_is_its_input_takes_the_blame_from_the_write(self):
        report = self.check("JoinsOneInPlace", law="concat.cells", status=1)
        self.assertEqual(re.findall("Fault: (.*)", report), ["concat: wrong cells"])

    def test_it_takes_the_blame_among_many_views_that_may_share(self):
        steps = [{"op": "from_values", "out": "a", "dims": [2], "values": [1, 2]}]
        for k in range(12):
            steps.append({"op": "slice", "in": "a", "out": f"s{k}", "axis": 0, "step": 1})
            others = [f"s{k}"] if k else []
            steps.append({"op": "concat", "in": f"s{k}", "out": f"c{k}", "with": others, "axis": 0})
        steps += [{"op": "write", "in": f"c{k}", "at": [0], "value": 9} for k in range(11, -1, -1)]
        steps.append({"op": "inspect", "in": "s0"})
        self.assert_blames("concat", "MaySliceInPlace", steps)

    def test_a_step_that_spoils_its_input_takes_the_blame_among_many_tensors(self):
        steps = [{"op": "filled", "out": f"t{k}", "dims": [2], "value": 1} for k in range(40)]
        steps.append({"op": "roll", "in": "t0", "out": "rolled", "axis": 0, "shift": 1})
        steps.append({"op": "inspect", "in": "t0"})
        self.assert_blames("roll", "RollSpoilsItsInput", steps)

    def assert_blames(self, op, library, steps):
        self.assertEqual(self.fault_of(self.choose(library), steps), f"{op}: wrong cells")

    def test_an_unknown_type_or_option_is_bad_usage(self):
        for flags, cause in [
            (("--dtype", "f8"), "unknown type"),
            (("--dtype", "bf16"), "has no type bf16"),
            (("--option", "ordre=C"), 'unknown option "ordre"'),
            (("--option", "order=K"), '"K" is not a value'),
            (("--option", "order"), "NAME=VALUE"),
        ]:
            self.assertIn(cause, self.check("Fortran", *flags, status=2))

    def test_the_report_names_the_field_that_rules_a_value_out(self):
        self.assertIn("nans = false", self.check("Quiets", status=1))
        self.check("QuietsAndSaysSo", status=0)
