"""Every example in the docs is an excerpt of a file that CI builds, or is run here."""

import os
import re
import subprocess
from pathlib import Path

from support import ROOT, TOOL, ScratchTest

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
LIBRARY_HEADERS = """iostream vector unsupported/Eigen/CXX11/Tensor xtensor/xadapt.hpp
    xtensor/xarray.hpp xtensor/xbuilder.hpp xtensor/xio.hpp xtensor/xmanipulation.hpp
    xtensor/xpad.hpp xtensor/xstrided_view.hpp"""


def squeezed(text):
    return "".join(text.split())


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


def standalone(language, *globs):
    names = subprocess.check_output(["git", "ls-files", *globs], cwd=ROOT, text=True).splitlines()
    sources = [squeezed((ROOT / name).read_text()) for name in names]
    return [b for b in blocks(language) if not any(squeezed(b) in source for source in sources)]


class Docs(ScratchTest):
    def succeed(self, *command, **env):
        result = self.run_command(*command, **env)
        self.assertEqual(
            result.returncode, 0, f"{command}\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
        )

    def test_cpp(self):
        includes = "".join(f"#include <{header}>\n" for header in LIBRARY_HEADERS.split())
        functions = (
            f"void example_{k}() {{\n{b}}}\n" for k, b in enumerate(standalone("cpp", "*.[ch]pp"))
        )
        Path("examples.cpp").write_text(includes + "".join(functions))
        self.succeed("c++", "-std=c++20", "-fsyntax-only", "-I/usr/include/eigen3", "examples.cpp")

    def test_python(self):
        for block in standalone("python", "*.py"):
            self.succeed(os.environ["TORCH_PYTHON"], "-c", block)

    def test_cmake(self):
        self.assertEqual(standalone("cmake", "*CMakeLists.txt"), [])

    def test_json(self):
        self.assertIn(
            " 0 failed, 0 skipped", self.tool("replay", "-", stdin="".join(blocks("json")))
        )

    def test_commands(self):
        Path("examples").symlink_to(ROOT / "examples")
        path = os.pathsep.join(
            [
                str(Path(TOOL).parent),
                str(Path(os.environ["TORCH_PYTHON"]).parent),
                os.environ["PATH"],
            ]
        )
        for block in blocks("sh"):
            for line in block.splitlines():
                if line.startswith("tensorlaws "):
                    status = 1 if "# exits 1" in line else 0
                    command = line.split("  # ")[0]
                    self.succeed(
                        "bash",
                        "-c",
                        f"set -o pipefail; {command}; test $? = {status}",
                        PATH=path,
                        TENSORLAWS_CASES="50",
                        TENSORLAWS_MAX_CELLS="" if "--law huge" in command else "2000",
                    )

    def test_the_python_commands_of_the_readme_work_with_debians_python(self):
        (block,) = [block for block in blocks("sh") if "array-api:numpy --law concat" in block]
        Path("scripts").mkdir()
        Path("scripts/wheel.sh").write_text(f'#!/bin/sh\nexec "{ROOT}/scripts/wheel.sh"')
        Path("scripts/wheel.sh").chmod(0o755)
        stock = "/usr/sbin:/usr/bin:/sbin:/bin"
        self.succeed("bash", "-ec", block, PATH=stock, TENSORLAWS_CASES="50")

    def test_the_failure_in_the_readme_is_a_real_one(self):
        (shown,) = [block for block in blocks("text") if re.match(r"FAILED \S+ on ", block)]
        law, library = re.match(r"FAILED (\S+) on (\S+)", shown).groups()
        # Debian's NumPy has the defect.
        subject = ("--python", library, "--interpreter", "/usr/bin/python3", "--known", "none")
        report = self.tool("check", *subject, "--law", law, "--everyday", "--fail-fast", status=1)
        self.assertIn(shown, report)

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
