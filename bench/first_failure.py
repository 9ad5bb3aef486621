"""How soon `check --fail-fast` finds a fault, as a share of a run on the healthy library.

Usage: first_failure.py TOOL. The interpreter that runs this needs NumPy.
"""

from __future__ import annotations

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIBRARY = Path(__file__).with_name("faulty_library.py").resolve()


def timed(tool: str, subject: list[str], status: int) -> tuple[float, float]:
    """The seconds until the first line that reports a failure, and until the run ends."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        command = [tool, "check", "--fail-fast", "--save", folder, *subject]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            failures = [time.monotonic() for line in run.stdout or () if line.startswith("FAILED")]
        end = time.monotonic()
    if run.returncode != status:
        raise SystemExit(f"{' '.join(command)} exited with {run.returncode}, not {status}")
    return min(failures, default=end) - start, end - start


def report(title: str, tool: str, healthy: list[str], faulty: list[list[str]]) -> None:
    _, whole = timed(tool, healthy, 0)
    found, shrunk = map(statistics.mean, zip(*(timed(tool, one, 1) for one in faulty), strict=True))
    print(
        f"first failure/healthy run, {len(faulty)} {title}: {found / whole:.1%}, "
        f"and {shrunk / whole:.1%} with shrinking "
        f"({found:.2f} s and {shrunk:.2f} s of {whole:.1f} s)",
        flush=True,
    )


def python_subject(name: str) -> list[str]:
    return ["--python", f"{LIBRARY}:{name}", "--interpreter", sys.executable]


def main() -> None:
    tool = sys.argv[1]
    listing = subprocess.check_output([tool, "mutants", "--list"], text=True).splitlines()
    planted = [["--subject", f"mutant:{line.split()[0]}"] for line in listing]
    report("planted faults", tool, ["--subject", "mutant:healthy"], planted)
    classes = re.findall(r"^class (\w+)", LIBRARY.read_text(), re.MULTILINE)
    report("faults in Python", tool, python_subject("Healthy"), list(map(python_subject, classes)))


if __name__ == "__main__":
    main()
