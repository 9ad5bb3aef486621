"""A kernel check on a mock of a device. It needs PyTorch."""

from pathlib import Path

from kernel_runs import KernelTest

MOCK = "cpu:0"


class Devices(KernelTest):
    bodies = "device_bodies.py"

    def test_cases_share_their_arenas_and_their_shapes(self):
        report = self.report("sound", 0, device=MOCK)
        self.assertRegex(report, r"gaps +passed")
        self.assert_says(report, "the device has no room for a far tensor")
        self.assertLess(len(Path("arenas").read_text().split()), 12)
        shared = set(Path("shapes").read_text().splitlines())
        Path("shapes").unlink()
        self.report("sound", 0)
        self.assertLess(2 * len(shared), len(set(Path("shapes").read_text().splitlines())))

    def test_a_stray_write_shows_in_the_guard_and_in_the_arena(self):
        for distance in (0, 50_000):
            report = self.report(f"overruns[{distance}]", device=MOCK)
            self.assert_says(report, f"wrote to table[{distance + 1}], past the last element")

    def test_an_offset_that_wraps_lands_in_the_arena(self):
        report = self.report("wraps", device=MOCK, DEVICE_MEMORY=1 << 33)
        self.assert_says(report, "wrote to table[-2147483643], before", "table far=False")

    def test_the_run_goes_on_after_a_fault_that_spoils_the_device(self):
        report = self.report("spoils_the_device", device=MOCK)
        self.assert_says(report, "it left the device unusable: an illegal memory access")
        self.assertEqual(self.keywords(report), {"x dense_from=1", "rows align=16"})

    def test_memory_that_a_kernel_allocates_on_the_device_is_poisoned(self):
        report = self.report("leaves_its_result_unwritten", device=MOCK)
        self.assert_says(report, "never written")
        self.assert_replays(report)

    def test_what_a_kernel_allocates_has_a_guard(self):
        self.assert_says(self.report("overruns_its_result"), "past the 4 bytes that it allocated")
