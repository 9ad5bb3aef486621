"""Measures on the planted faults how much a known finding excuses.

Usage: excuses.py TOOL TABLE [SEEDS], where TABLE is the saved output of `tensorlaws mutants`.
Each fault is checked on the family of laws that the table names for it.
"""

from __future__ import annotations

import itertools
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

MOST_PAIRS = 130
FOLDER = Path("findings-bench")


@dataclass
class Fault:
    name: str
    family: str
    operations: set[str] = field(default_factory=set)
    green_seeds: list[int] = field(default_factory=list)
    shows_on_seed_1: bool = False


def check(tool: str, subject: str, family: str, seed: int, *flags: str) -> list[str]:
    return [
        *(tool, "check", f"--subject=mutant:{subject}", f"--law={family}", f"--seed={seed}"),
        *("--cases=300", "--max-cells=20000", "--jobs=1", *flags),
    ]


def record(tool: str, fault: Fault, seeds: int) -> None:
    """Saves the findings of seed 0, and runs other seeds with those known."""
    known = FOLDER / fault.name
    for seed in range(seeds + 1):
        report = FOLDER / f"{fault.name}.{seed}.report"
        flags = [f"--known={known}", f"--save={known}.{seed}"] if seed else [f"--save={known}"]
        command = check(tool, fault.name, fault.family, seed, f"--json={report}", *flags)
        status = subprocess.run(command, capture_output=True).returncode
        run = json.loads(report.read_text())
        if seed == 0:
            fault.operations = {one["fault"].split(":")[0] for one in run["failures"]}
            if not fault.operations:
                return
        elif status != 1:
            fault.green_seeds.append(seed)
        fault.shows_on_seed_1 |= seed == 1 and run["known"] + run["failed"] > 0


def fails(tool: str, first: Fault, sign: str, second: Fault, *flags: str) -> bool:
    subject = first.name + sign + second.name
    command = check(tool, subject, second.family, 1, f"--save={FOLDER / 'pairs'}", *flags)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
        has_failed = any(line.startswith(b"FAILED") for line in run.stdout or ())
        run.kill()
    return has_failed


def fate_of(tool: str, first: Fault, second: Fault) -> str:
    if fails(tool, first, "+", second, f"--known={FOLDER / first.name}"):
        return "reported"
    return "hidden" if fails(tool, first, "/", second) else "covered by the first"


def main() -> None:
    tool, table, seeds = sys.argv[1], Path(sys.argv[2]), int([*sys.argv, "3"][3])
    FOLDER.mkdir()
    rows = [line.split() for line in table.read_text().splitlines()[2:-3]]
    faults = [Fault(row[0], row[-6].split(".")[0]) for row in rows]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda fault: record(tool, fault, seeds), faults))
        caught = [fault for fault in faults if fault.operations]
        red = [fault.name for fault in caught if len(fault.green_seeds) < seeds]
        print(f"red on another seed: {', '.join(red)}")
        print(f"{len(caught) - len(red)} of {len(caught)} faults are green on {seeds} other seeds")

        # The first alone is green on seed 1, so only the second can make that run red.
        pairs = [
            (first, second)
            for first, second in itertools.permutations(caught, 2)
            if first.family == second.family and first.operations & second.operations
            if 1 in first.green_seeds and second.shows_on_seed_1
        ]
        pairs = random.Random(0).sample(pairs, min(len(pairs), MOST_PAIRS))
        fates = list(pool.map(lambda pair: fate_of(tool, *pair), pairs))
    for (first, second), fate in zip(pairs, fates, strict=True):
        if fate != "reported":
            print(f"{first.name}+{second.name}: {fate}")
    reported, hidden = fates.count("reported"), fates.count("hidden")
    print(f"the second fault is reported in {reported} of {reported + hidden} pairs")


if __name__ == "__main__":
    main()
