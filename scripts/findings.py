"""Prints docs/findings.md, from the heading of each finding's script."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIELDS = ("Library", "Request", "Gives", "Right", "Kind", "Upstream")
REQUESTS = ("everyday", "edge", "invalid", "extreme")
KINDS = ("silent", "crash", "hang", "refusal", "acceptance")
INTRODUCTION = """# Findings

The suite found these {count} defects in {libraries} libraries. Of them, {worst} are silent wrong
results on everyday requests. The worst come first. Each links to a script that shows the defect
without tensorlaws, and its cases are beside that script.

*Silent* means a wrong shape or wrong cells, with no error. The kinds of request are those of a
[report](tool.md#reading-a-run). "None found" means that a short search of the library's issues
found no report. A model judged each to be a defect, and no convention.

Those "in Triton's interpreter" come from [kernel checks](kernels.md). No GPU has confirmed them.

`scripts/hunt.sh LIBRARY` runs a library's scripts, says which are mended, and searches for more.
`scripts/findings.py` prints this page.

| library | request | it gives | kind | upstream |
| --- | --- | --- | --- | --- |"""


def heading_of(script: Path) -> dict[str, str]:
    found = dict(
        re.findall(r"^(?:#|//) (\w+): (.*)$", script.read_text(), re.MULTILINE)[: len(FIELDS)]
    )
    if tuple(found) != FIELDS:
        raise SystemExit(f"{script} must start with {', '.join(FIELDS)}")
    return found


def rank_of(heading: dict[str, str]) -> tuple[int, int]:
    kind, request = heading["Kind"].split(", ")
    return REQUESTS.index(request), KINDS.index(kind)


def row(script: Path, heading: dict[str, str]) -> str:
    upstream = re.sub(
        r"https://\S*?/([^/\s,;]+)/?(?=[\s,;]|$)", r"[\1](\g<0>)", heading["Upstream"]
    )
    library = f"[{heading['Library']}](../{script.relative_to(ROOT)})"
    cells = (library, heading["Request"], heading["Gives"], heading["Kind"], upstream)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def main() -> None:
    files = sorted(ROOT.glob("libraries/*/known/*"))
    headings = {
        file: heading_of(file) for file in files if file.suffix in (".py", ".rs", ".cjs", ".cpp")
    }
    ranks = Counter(map(rank_of, headings.values()))
    libraries = {script.parent for script in headings}
    print(INTRODUCTION.format(count=len(headings), libraries=len(libraries), worst=ranks[0, 0]))
    for script in sorted(headings, key=lambda script: rank_of(headings[script])):
        print(row(script, headings[script]))


if __name__ == "__main__":
    main()
