"""Triton's interpreter. It needs PyTorch, and Triton installed or in the folder TRITON_FOLDER."""

from kernel_runs import KernelTest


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
