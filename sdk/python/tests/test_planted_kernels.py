"""The faults of mutants/kernels, at default settings. It needs PyTorch and Triton."""

from pathlib import Path

from kernel_runs import KernelTest
from support import ROOT


class Planted(KernelTest):
    def test_each_fault_is_caught_shrunk_saved_and_replayed(self):
        for file in sorted(ROOT.glob("mutants/kernels/*/test_*.py")):
            with self.subTest(file.name):
                reports = self.pytest(file, status=1, save=file.stem)
                faulty = {name for name in reports if not name.endswith("[None]")}
                self.assertEqual({n for n, text in reports.items() if "Saved: " in text}, faulty)
                self.assertEqual([n for n, text in reports.items() if "tensorlaws: " in text], [])
                self.assertEqual(list(Path(file.stem).glob("*unshrunk*")), [])
                again = self.pytest(file, status=1, replay=file.stem)
                self.assertEqual({n for n, text in again.items() if "Fault: " in text}, faulty)
