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


def timed(tool: str, subject: list[str], fails: bool) -> float:
    """The seconds until the first line that reports a failure, or until a healthy run ends."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        start = time.monotonic()
        command = [tool, "check", "--fail-fast", "--save", folder, *subject]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            failed = any(line.startswith("FAILED") for line in run.stdout or ())
            seconds = time.monotonic() - start
            if failed:
                run.kill()
    if failed != fails or not (failed or run.returncode == 0):
        raise SystemExit(f"{' '.join(command)} should {'fail' if fails else 'pass'}, and did not")
    return seconds


def report(title: str, tool: str, healthy: list[str], faulty: list[list[str]]) -> None:
    whole = timed(tool, healthy, fails=False)
    found = statistics.mean(timed(tool, one, fails=True) for one in faulty)
    print(
        f"first failure/healthy run, {len(faulty)} {title}: {found / whole:.1%} "
        f"({found:.2f} s of {whole:.1f} s)",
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
