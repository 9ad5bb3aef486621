"""What the tests that run our programs share."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

TOOL = os.environ["TOOL"]
ROOT = Path(__file__).resolve().parents[2]


def cases_in(path):
    text, cases = Path(path).read_text(), []
    decoder = json.JSONDecoder(parse_int=lambda digits: -0.0 if digits == "-0" else int(digits))
    while text := text.lstrip():
        case, end = decoder.raw_decode(text)
        cases.append(case)
        text = text[end:]
    return cases


def as_people_save(path):
    """The text of that case file, in each way that an editor or another program may write it."""
    text, cases = Path(path).read_text(), cases_in(path)
    # Not through a float, which would round the ends of int64.
    marked = json.dumps(json.loads(json.dumps(cases), parse_int=lambda digits: f"<{digits}>"))
    return {
        "BOM, CRLF and blank lines": "\ufeff\r\n" + text.replace("\n", "\r\n \r\n"),
        "CR, and no final newline": text.rstrip().replace("\n", "\r"),
        "a pretty list with sorted keys": json.dumps(cases, indent="\t", sort_keys=True),
        "files joined": "".join("\ufeff" + json.dumps(case) for case in cases),
        "floats for integers": re.sub(r'"<(-?\d+)>"', r"\1.0", marked),
    }


def environment_with(**env):
    return {k: v for k, v in os.environ.items() if not k.startswith("TENSORLAWS_")} | env


class ScratchTest(unittest.TestCase):
    """Each test runs in an empty folder, and no setting reaches it from outside."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)

    def run_command(self, *command, stdin=None, **env):
        return subprocess.run(
            command,
            input=stdin,
            env=environment_with(**env),
            capture_output=True,
            text=True,
            check=False,
            timeout=600,
        )

    def fault_of(self, subject, steps, **fields):
        """The operation that takes the blame for those steps, and how it fails."""
        case = {"format": "tensorlaws/1", "steps": steps, **fields}
        Path("blamed.json").write_text(json.dumps(case))
        return re.search(r"Fault: (.*)", self.tool("shrink", *subject, "blamed.json"))[1]

    def tool(self, *arguments, status=0, **options):
        result = self.run_command(TOOL, *arguments, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stderr if status == 2 else result.stdout
