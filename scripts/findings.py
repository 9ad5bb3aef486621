"""Prints docs/findings.md, from the heading of each finding's script."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIELDS = ("Library", "Request", "Gives", "Right", "Kind", "Upstream")
REQUESTS = ("everyday", "large", "edge", "invalid", "extreme")
# The worst come first.
KINDS = {
    "silent": "wrong result",
    "crash": "crash",
    "hang": "hang",
    "type": "wrong type",
    "refusal": "error",
    "acceptance": "no error",
    "bits": "other bits",
}
INTRODUCTION = """# Findings

The suite has found **{leading} silent wrong results in {leading_libraries} libraries**.
Each changes a value or a shape on an everyday request, and gives no error.
Each is still there in the newest release that we ran.
They come first below. With the lesser groups, there are {count} findings in {libraries} libraries.

| group | findings |
| --- | --- |
{counts}

The judgement is model-labelled: a model decided that each is a defect, and chose its group.
No maintainer has confirmed one, unless its link shows that.

- A row links to a script that shows the defect without tensorlaws, on the version that it names.
- "None found" means that a short search of the library's issues found no report.
- "Mended by 2.5.5" means that the script passes on that version. The fix may be older.
- Those "in Triton's interpreter" come from [kernel checks](kernels.md). No GPU has confirmed them.
- The kernels that we checked in Megatron Core, LMDeploy and FLA showed no defect.
- Our PyTorch is conda-forge's newest, which may be behind PyPI's.

`scripts/hunt.sh LIBRARY` runs a library's scripts on its pinned version, and searches for more."""


class Group(Enum):
    SILENT = "Silent wrong results on everyday requests"
    LOUD = "Crashes, errors and wrong types on everyday requests"
    LARGE = "Faults that need a very large tensor"
    EDGE = "Faults on empty tensors, scalars and other edges"
    INVALID = "Invalid requests that are accepted"
    BITS = "Changes to only the bits of a NaN or the sign of a zero"
    EXTREME = "Faults that need an absurd argument"
    MENDED = "Mended upstream"


@dataclass(frozen=True)
class Finding:
    script: Path
    heading: dict[str, str]
    kind: str
    request: str

    @property
    def group(self) -> Group:
        if self.heading["Upstream"].startswith("mended"):
            return Group.MENDED
        if self.kind == "bits":
            return Group.BITS
        if self.request == "everyday":
            return Group.SILENT if self.kind == "silent" else Group.LOUD
        return Group[self.request.upper()]


def finding_in(script: Path) -> Finding:
    lines = re.findall(r"^(?:#|//) (\w+): (.*)$", script.read_text(), re.MULTILINE)
    heading = dict(lines[: len(FIELDS)])
    if tuple(heading) != FIELDS:
        raise SystemExit(f"{script} must start with {', '.join(FIELDS)}")
    kind, _, request = heading["Kind"].partition(", ")
    if kind not in KINDS or request not in REQUESTS:
        raise SystemExit(f"{script}: a Kind is one of {tuple(KINDS)}, and then one of {REQUESTS}")
    return Finding(script, heading, kind, request)


def row(finding: Finding) -> str:
    heading = finding.heading
    upstream = re.sub(
        r"https://\S*?/([^/\s,;]+)/?(?=[\s,;]|$)", r"[\1](\g<0>)", heading["Upstream"]
    )
    library = f"[{heading['Library']}](../{finding.script.relative_to(ROOT)})"
    last = heading["Right"] if finding.group is Group.SILENT else KINDS[finding.kind]
    cells = (library, heading["Request"], heading["Gives"], last, upstream)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def libraries_of(findings: list[Finding]) -> int:
    """`torch.compile` has a folder of its own, and is PyTorch all the same."""
    return len({re.split(r" \d", finding.heading["Library"])[0] for finding in findings})


def main() -> None:
    files = sorted(ROOT.glob("libraries/*/known/*"))
    findings = [finding_in(file) for file in files if file.suffix in (".py", ".rs", ".cjs", ".cpp")]
    members = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: list(KINDS).index(finding.kind)):
        members[finding.group].append(finding)

    anchors = {group: group.value.lower().replace(",", "").replace(" ", "-") for group in Group}
    counts = (f"| [{group.value}](#{anchors[group]}) | {len(members[group])} |" for group in Group)
    print(
        INTRODUCTION.format(
            leading=len(members[Group.SILENT]),
            leading_libraries=libraries_of(members[Group.SILENT]),
            count=len(findings),
            libraries=libraries_of(findings),
            counts="\n".join(counts),
        )
    )
    for group in Group:
        last = "it should give" if group is Group.SILENT else "kind"
        print(f"\n## {group.value}\n\n| library | request | it gives | {last} | upstream |")
        print("| --- | --- | --- | --- | --- |", *map(row, members[group]), sep="\n")


if __name__ == "__main__":
    main()
