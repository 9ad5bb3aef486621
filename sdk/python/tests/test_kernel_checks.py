"""What a kernel check says under pytest. It needs pytest, NumPy and array-api-strict."""

import json
import re
import shutil
from pathlib import Path

from kernel_runs import HERE, KernelTest
from support import ROOT, as_people_save

KNOWN = "tensorlaws-failures"


class Verdicts(KernelTest):
    bodies = "numpy_bodies.py"

    def test_a_sound_kernel_passes_every_twist_in_every_type(self):
        report = self.report("sound", 0)
        for twist in (
            "offset",
            "gaps",
            "step",
            "swapped axes",
            "reversed",
            "broadcast",
            "far pool",
        ):
            self.assertRegex(report, rf"{twist} +passed \d\d")
        self.assertRegex(report, r"far stride +passed \d\d")

    def test_one_run_gives_every_keyword_and_with_them_it_passes(self):
        report = self.report("unstated")
        self.assertEqual(self.keywords(report), {"x align=16", "x dense_from=1"})
        self.assert_says(report, "never written", "from a gap or a guard of x", "step on axis 1")
        self.assertRegex(report, "reversed +FAILED on x")
        self.assert_replays(report)
        self.assertNotIn("FAILED", self.report("unstated", 0, EDIT="stated"))

    def test_an_offset_that_wraps_is_found_by_a_stride_and_by_a_pool(self):
        self.assertRegex(self.report("wraps_at_32_bits", cases=300), "far stride +FAILED on x")
        report = self.report("wraps_at_32_bits", EDIT="dense")
        self.assertEqual(self.keywords(report), {"x far=False"})
        self.assert_says(report, "far pool: ", "worked out in 32 bits")
        self.assert_replays(report)

    def test_a_pass_names_the_tensors_that_went_past_2_31(self):
        self.assertRegex(self.report("dense_output", 0), r"past 2\^31 +x, and no other tensor")

    def test_indices_and_lengths_shrink_and_twists_drop_away(self):
        report = self.report("clamps_a_negative_index")
        self.assert_says(report, "n = 2, m = 1, dim = 1", "holds [-1]", "from x[0, 0]")
        self.assertNotIn("<--", report)
        self.assert_says(self.report("ragged"), "batch = 2, lengths = [0, 1]")

    def test_twins_that_must_share_a_layout_are_named(self):
        self.assertEqual(self.keywords(self.report("twins")), {"b like=a"})
        self.assertRegex(self.report("twins", 0, EDIT="stated"), "own layout +ruled out for b")

    def test_a_refusal_is_counted_on_a_twist_alone_and_must_leave_the_inputs(self):
        self.assertRegex(self.report("refuses_strides", 0), r"gaps +passed \d+; refused \d")
        for edit, words in ("plain", "too wide"), ("spoils", "in x:"), ("blunders", "NameError"):
            self.assert_says(self.report("refuses_strides", EDIT=edit, cases=300), words)

    def test_memory_that_a_kernel_leaves_unwritten_fails_at_once(self):
        for way in ("empty", "ndarray"):
            report = self.report(f"leaves_its_padding[{way}]")
            self.assert_says(report, "case 1)", "n = 1\n", "never written")

    def test_each_kind_of_wrong_result_is_named_and_replays(self):
        reports = self.pytest(f"{HERE / self.bodies}::test_wrong", status=1)
        for fault, words in {
            "shape": "the shape [1, 1], where the model has [1]",
            "width": "8-byte elements",
            "none": "a NoneType, not an array",
            "sign": "give the decorator negative_zero=False",
            "overread": "read x[4096], past the last element",
            "overrun": "wrote to x[1], past the last element",
            "crash": "n = 3\n  Fault: it died of SIGABRT",
        }.items():
            self.assert_says(reports[f"test_wrong[{fault}]"], words)
            self.assert_replays(reports[f"test_wrong[{fault}]"])

    def test_a_fault_is_kept_however_the_body_then_ends(self):
        reports = self.pytest(f"{HERE / self.bodies}::test_leaves_after_a_fault", status=1)
        for report in reports.values():
            self.assert_says(report, "n = 3\n  Fault: wrong cells in the result")

    def test_a_twist_that_is_mostly_refused_is_still_sent(self):
        self.assertEqual(self.keywords(self.report("takes_only_aligned_rows")), {"x dense_from=0"})

    def test_a_keyword_rules_out_no_more_than_it_must(self):
        keyword = "x positive_strides=True, or the wider dense_from=0"
        self.assertEqual(self.keywords(self.report("takes_no_reversal", cases=300)), {keyword})

    def test_a_planted_value_and_a_sentinel_raise_no_false_alarm(self):
        report = self.report("plants_a_value_and_skips_past_the_end", 0)
        self.assertRegex(report, r"(?s)refused \d.*far pool +passed")

    def test_a_kernel_that_reads_all_of_a_far_pool_is_not_left_to(self):
        self.assertRegex(self.report("sweeps_its_pool", 0, cases=200), "far pool +refused 1\n")

    def test_a_refusal_hides_nothing_that_an_earlier_call_did(self):
        self.assertRegex(self.report("wrong_before_a_refusal", 0), r"step +.*refused \d")
        self.assert_says(self.report("wrong_before_a_refusal", EDIT="ignores strides"), "in first")
        self.assert_says(self.report("wrong_before_a_sweep"), "in the result")

    def test_a_file_that_is_shrunk_where_it_was_saved_is_kept(self):
        (file,) = self.saved(self.report("wrong_before_a_refusal", EDIT="ignores strides"))[:1]
        before = set(Path(file).parent.iterdir())
        self.report("wrong_before_a_refusal", 0, EDIT="ignores strides", replay=file, shrink=1)
        self.assertEqual(set(Path(file).parent.iterdir()), before)

    def test_values_libraries_fixtures_and_time_are_as_asked(self):
        names = ("test_rules_out_values", "test_other_library", "TestInAClass")
        reports = self.pytest(*(f"{HERE / self.bodies}::{name}" for name in names), status=0)
        self.assertRegex(reports["test_other_library"], r"step +passed")

    def test_each_mistake_names_its_cause(self):
        reports = self.pytest(f"{HERE / self.bodies}::test_mistake", status=1)
        for mistake, words in {
            "random": "draws differently from the same choices",
            "shape": "its model was given the shape [1, ",
            "float": "a constant is k.bits(number)",
            "assume": "no draw fits: k.assume does not hold",
            "indices": 'no draw fits: "rows" has more entries than there are positions',
            "nothing": "no model ever changed",
            "exception": "a mistake in the test: ZeroDivisionError",
            "swallowed": "from 1 to 0, is empty",
            "type": '"float" is not one of the types',
            "keyword": "unexpected keyword argument 'dense'",
            "bits": "f32 cannot hold exactly 0.1",
            "unsigned": "u32 cannot hold the negative or skipped entries",
            "range": "does not fit a signed integer",
            "skip": "every case was skipped: unsupported: no driver",
        }.items():
            self.assert_says(reports[f"test_mistake[{mistake}]"], "tensorlaws: ", words)
        self.assertFalse(Path(KNOWN).exists())


class Files(KernelTest):
    bodies = "numpy_bodies.py"

    def test_a_replay_passes_only_if_its_case_ran_and_passed(self):
        self.report("unstated", cases=300)
        self.report("unstated", 0, replay=KNOWN, EDIT="mended")
        for edit, words in (
            ("renamed", "does not draw n = "),
            ("stated", "does not allow the twist"),
        ):
            self.assert_says(self.report("unstated", replay=KNOWN, EDIT=edit), words)
        self.assert_says(self.report("sound", replay=KNOWN), "nothing was replayed")

    def test_a_skip_of_another_case_is_not_given_as_the_reason(self):
        self.report("needs_three_rows")
        report = self.report("needs_three_rows", replay=KNOWN, EDIT="bounded")
        self.assert_says(report, "does not draw n = 3")

    def test_a_replay_notices_another_shape_or_other_values(self):
        self.report("loses_a_single_cell")
        for edit in ("narrower", "no nans"):
            report = self.report("loses_a_single_cell", replay=KNOWN, EDIT=edit)
            self.assert_says(report, "does not draw x = f32 [1, 2]")

    def test_a_mended_kernel_may_let_its_body_draw_further(self):
        self.report("draws_after_it_throws")
        self.report("draws_after_it_throws", 0, replay=KNOWN, EDIT="mended")

    def test_a_finding_on_a_small_case_does_not_excuse_large_ones(self):
        self.report("loses_a_single_cell")
        shutil.move(KNOWN, "known")
        report = self.report("loses_a_single_cell", known="known", EDIT="worse", cases=1)
        self.assert_says(report, "it worked when")

    def test_a_case_of_a_test_that_is_gone_fails_the_replay(self):
        Path("test_it.py").write_text((HERE / self.bodies).read_text().split("def assumes_")[0])
        draw = {"test": "test_it.py::test_gone", "integers": {}}
        Path("case.json").write_text(json.dumps({"format": "tensorlaws/1", "kernel": draw}))
        reports = self.pytest("test_it.py", status=1, replay="case.json")
        self.assert_says(reports["test_sound"], "there is no test test_it.py::test_gone")

    def test_the_file_of_the_format_replays_however_it_was_saved(self):
        shutil.copytree(ROOT / "properties/regressions/kernels", ".", dirs_exist_ok=True)
        self.pytest(status=0, replay="format.json")
        layouts = ["[2, 1]", "[4, 1]", "[4, 2]", "[1, 3]", "[-2, 1]", "[0, 1]"]
        layouts += ["[1073742912, 1]", "[2, 1]", "[5, 2]"]
        for name, text in as_people_save("format.json").items():
            Path("saved.json").write_bytes(text.encode())
            (report,) = self.pytest(status=1, replay="saved.json", FAULTY=1).values()
            strides = re.findall(r"x +f32 \[3, 2\], strides (\[.*?\])", report)
            self.assertEqual(strides, layouts, name)
            self.assert_says(report, "16 bytes past alignment", "2147483648 more rows")

    def test_a_bad_file_is_named(self):
        (file,) = map(Path, self.saved(self.report("clamps_a_negative_index")))
        self.assert_says(self.report("clamps_a_negative_index", replay=file), "holds [-1]")
        case = json.loads(file.read_text())
        case["kernel"]["twists"] = [{"kind": "swapped axes", "tensor": "x", "axis": 1, "by": [7]}]
        file.write_text(json.dumps(case))
        self.assert_says(self.report("clamps_a_negative_index", replay=file), "does not suit")

    def test_a_known_twist_holds_only_as_it_was_recorded(self):
        self.report("unstated")
        shutil.move(KNOWN, "known")
        report = self.report("unstated", 0, known="known", seed=5)
        self.assertRegex(report, "step +passed .*known to fail on x")
        self.assert_says(self.report("unstated", 0, known="known", EDIT="mended"), "is mended")
        self.report("unstated", known="known", EDIT="mended", strict=1, cases=20)
        report = self.report("unstated", known="known", EDIT="otherwise", cases=20)
        self.assert_says(report, "now fails in another way")

    def test_a_crash_is_known_however_the_process_dies(self):
        self.report("dies", cases=10)
        shutil.move(KNOWN, "known")
        self.assert_says(self.report("dies", 0, known="known", EDIT="exits", cases=10), "holds")
        report = self.report("dies", known="known", EDIT="throws", cases=10)
        self.assert_says(report, "now fails in another way")

    def test_a_known_finding_does_not_excuse_what_worked(self):
        self.report("unstated")
        shutil.move(KNOWN, "known")
        self.assert_says(self.report("unstated", known="known", EDIT="worse"), "it worked when")

    def test_a_known_index_excuses_only_cases_that_have_it(self):
        self.report("clamps_a_negative_index")
        shutil.move(KNOWN, "known")
        self.assertRegex(self.report("clamps_a_negative_index", 0, known="known"), r"\d+ known")
        report = self.report("clamps_a_negative_index", known="known", EDIT="worse")
        self.assert_says(report, "m = 41")

    def test_a_file_that_records_too_little_excuses_nothing_until_it_is_shrunk(self):
        (file,) = map(Path, self.saved(self.report("clamps_a_negative_index")))
        case = json.loads(file.read_text())
        del case["worked"]
        case["kernel"]["integers"]["dim"] = 9
        Path("old.json").write_text(json.dumps(case))
        self.assert_says(self.report("clamps_a_negative_index", known="old.json"), "too little")
        tests = (
            f"{HERE / self.bodies}::test_{name}" for name in ("sound", "clamps_a_negative_index")
        )
        self.pytest(*tests, status=0, replay="old.json", shrink=1)
        self.assertEqual(json.loads(Path("old.json").read_text())["kernel"]["integers"]["dim"], 1)
        self.report("clamps_a_negative_index", 0, known="old.json", cases=200)
