"""Triton's interpreter. It needs PyTorch, and Triton installed or in the folder TRITON_FOLDER."""

import re
import shutil
from pathlib import Path

from kernel_runs import KernelTest
from support import ROOT


class Triton(KernelTest):
    bodies = "triton_bodies.py"

    def test_where_it_differs_from_the_compiler_there_is_no_false_alarm(self):
        for name in ("copy[annotated]", "copy[logical]", "copy[tuned]", "adds"):
            with self.subTest(name):
                self.assertRegex(self.report(name, 0), r"far stride +passed \d+\n")

    def test_an_offset_of_32_bits_wraps(self):
        self.assertEqual(self.keywords(self.report("copy[unannotated]")), {"x far=False"})

    def test_each_configuration_of_a_tuner_is_tried(self):
        self.assert_says(self.report("copy[one_block]"), "n = 5, tuned = {'BLOCK': 4}")

    def test_a_long_grid_is_no_hang_but_one_past_a_gpus_limit_fails(self):
        self.report("long_grid[0]", 0)
        self.assert_says(self.report("long_grid[1]"), "(1, 65536) is past", "give n max=65535")


class Examples(KernelTest):
    def test_they_pass(self):
        self.assertEqual(len(self.pytest(ROOT / "examples/triton", status=0)), 4)

    def test_the_failure_in_the_readme_is_a_real_one(self):
        shutil.copytree(ROOT / "examples/triton", ".", dirs_exist_ok=True)
        wide = "other=-1).to(tl.int64)"
        Path("kernels.py").write_text(Path("kernels.py").read_text().replace(wide, "other=-1)"))
        (report,) = self.pytest("test_kernels.py::test_cache_write", status=1, cases=150).values()
        shown = re.search("FAILED test_kernels[^`]*", (ROOT / "README.md").read_text())[0]
        self.assertIn(shown, report)
        body = re.search("@tensorlaws.kernel[^`]*", (ROOT / "README.md").read_text())[0]
        self.assertIn(body, Path("test_kernels.py").read_text())
