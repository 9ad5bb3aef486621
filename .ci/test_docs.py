"""The docs' commands run, their output is real, and their code is an excerpt of what CI builds."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from support import ROOT, TOOL, ScratchTest, environment_with

README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [README, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
TUTORIALS = sorted(DOCS.glob("tutorial-*.md"))
# These build the project anew or take minutes, so the full tier runs them.
IN_A_CLONE, FIGURES = [README, DOCS / "installing.md"], DOCS / "figures.md"
GUIDES = [page for page in PAGES if page not in [*TUTORIALS, *IN_A_CLONE, FIGURES]]
SOURCES = {"cpp": "*.[ch]pp", "python": "*.py", "yaml": "examples/*.yml"}
STOCK = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "PYTHONPATH": ""}


def squeezed(text):
    return "".join(text.split())


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def tracked(*globs):
    names = subprocess.check_output(["git", "ls-files", *globs], cwd=ROOT, text=True).splitlines()
    return [(ROOT / name).read_text() for name in names]


def script_of(commands):
    """One shell runs them all. It prints each with the time so far, and checks its exit status."""
    script = ["set -o pipefail"]
    for line in commands.splitlines():
        status = int(line.endswith("# exits 1"))
        script += [f'echo "[$SECONDS s]" {shlex.quote(line)}', line, f"[ $? = {status} ] || exit 9"]
    return "\n".join([*script, 'echo "[$SECONDS s]"'])


def installed():
    """The environment of a user who has the package, NumPy, PyTorch and Triton."""
    programs = [Path(TOOL).parent, Path(os.environ["TORCH_PYTHON"]).parent, os.environ["PATH"]]
    modules = [Path(TOOL).parents[1] / "share/tensorlaws/python", os.environ["TRITON_FOLDER"]]
    return {"PATH": ":".join(map(str, programs)), "PYTHONPATH": ":".join(map(str, modules))}


class Text(ScratchTest):
    def test_each_block_is_of_a_kind_that_is_checked(self):
        for page in PAGES:
            languages = set(re.findall(r"^```(.*)", page.read_text(), re.MULTILINE)[::2])
            self.assertLessEqual(languages, {*SOURCES, "sh", "text", "json"}, page)

    def test_code_is_an_excerpt(self):
        for language, glob in SOURCES.items():
            sources = list(map(squeezed, tracked(glob)))
            for page in PAGES:
                for block in blocks(language, page.read_text()):
                    self.assertTrue(any(squeezed(block) in one for one in sources), block)

    def test_cases_replay(self):
        cases = "".join(block for page in PAGES for block in blocks("json", page.read_text()))
        self.assertIn(" 0 failed, 0 skipped", self.tool("replay", "-", stdin=cases))

    def test_each_flag_and_variable_in_the_prose_exists(self):
        known = "".join(self.tool(name, "--help") for name in ("check", "export", "mutants"))
        known += "".join(tracked("*.[ch]pp", "*.py", "*CMakeLists.txt", ".ci/run"))
        for page in PAGES:
            for name in re.findall(r"`(--[a-z-]+|TENSORLAWS_[A-Z_]+)", page.read_text()):
                self.assertTrue(name in known, f"{page.name}: {name}")

    def test_links(self):
        for page in PAGES:
            for name, anchor in re.findall(
                r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()
            ):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                    anchors = [
                        re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                    ]
                    self.assertIn(anchor, anchors, f"{page.name}: {name}")

    def test_the_readme_quotes_the_leading_count_of_findings(self):
        claim = r"(\d+) silent wrong results.*? in (\d+) libraries"
        ours, quoted = (re.findall(claim, p.read_text()) for p in (DOCS / "findings.md", README))
        self.assertEqual(quoted, ours[:1])
        self.assertTrue(quoted)

    def test_our_workflow_runs_each_stage_that_fits_a_runners_memory(self):
        stages = re.search(r"set -- (.*?)\nneed", (ROOT / ".ci/full").read_text(), re.DOTALL)[1]
        jobs = re.findall(r"- full (.*)", (ROOT / ".github/workflows/ci.yml").read_text())
        self.assertCountEqual([*" ".join(jobs).split(), "huge"], re.findall(r"[\w-]+", stages))


class Shell(ScratchTest):
    echoes = False

    def follow(self, commands, folder, **env):
        """Gives what the commands print. They get a home folder of their own."""
        home = Path(f"{folder}-home").resolve()
        home.mkdir(exist_ok=True)
        # Only `~` moves, since pip and ccache keep their settings under the real one.
        script = script_of(commands.replace("~/", f"{home}/"))
        result = subprocess.run(
            ["bash", "-c", script],
            cwd=folder,
            env=environment_with(PYTHONDONTWRITEBYTECODE="1", **env),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
            timeout=3600,
        )
        if self.echoes:
            print(result.stdout, file=sys.stderr)
        self.assertEqual(result.returncode, 0, result.stdout[-6000:])
        return result.stdout

    def checkout(self, name):
        """A folder that stands for a checkout, and shares the real one's build."""
        (scripts := Path(name, "scripts")).mkdir(parents=True)
        for script in ROOT.glob("scripts/*.sh"):
            (scripts / script.name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(script))} "$@"')
            (scripts / script.name).chmod(0o755)
        for folder in ("examples", "bench"):
            shutil.copytree(ROOT / folder, Path(name, folder))
        Path(name, "build").symlink_to(ROOT / "build")
        return name

    def follow_page(self, page, **env):
        text = page.read_text()
        output = self.follow("".join(blocks("sh", text)), self.checkout(page.stem), **env)
        for shown in blocks("text", text):
            for part in shown.split("...\n"):
                self.assertIn(part, output)


class Commands(Shell):
    def test_tutorials_as_they_stand(self):
        for page in TUTORIALS:
            with self.subTest(page.name):
                self.follow_page(page, **STOCK, CMAKE_CXX_COMPILER_LAUNCHER="ccache")

    def test_guides_with_few_cases(self):
        for page in GUIDES:
            with self.subTest(page.name):
                cells = "" if page.stem == "huge" else "2000"
                self.follow_page(
                    page, **installed(), TENSORLAWS_CASES="50", TENSORLAWS_MAX_CELLS=cells
                )

    def test_the_python_commands_of_the_readme(self):
        (commands,) = [block for block in blocks("sh", README.read_text()) if "pip" in block]
        self.follow(commands, self.checkout("readme"), **STOCK)

    def test_the_failure_of_a_library_in_the_readme_is_a_real_one(self):
        """test_triton.py has that of the kernel."""
        _, shown = blocks("text", README.read_text())
        law, library = re.match(r"FAILED (\S+) on (\S+)", shown).groups()
        # Debian's NumPy has the defect.
        subject = ("--python", library, "--interpreter", "/usr/bin/python3", "--known", "none")
        report = self.tool("check", *subject, "--law", law, "--everyday", "--fail-fast", status=1)
        self.assertIn(shown, report)

    def test_the_example_workflow_fails_and_keeps_a_case_that_replays(self):
        workflow = (ROOT / "examples/ci/tensorlaws.yml").read_text()
        install, tests = re.findall(r"- run: (?:\|\n)?(.*?)(?=\n +- )", workflow, re.DOTALL)
        theirs, artefact = re.findall(r"path: (.*)", workflow)
        self.checkout(f"user/{theirs}")
        shutil.copy(ROOT / "examples/python/test_array_api.py", "user")
        self.follow(textwrap.dedent(install) + "\n" + tests, "user", **STOCK)
        self.assertFalse(Path("user", artefact).exists())
        shutil.copy(ROOT / "examples/python/test_flatten.py", "user")
        self.follow(f"{tests} -k flatten  # exits 1", "user", **STOCK)
        Path("user", artefact).rename("downloaded")
        replay = f"TENSORLAWS_REPLAY=../downloaded {tests} -k flatten  # exits 1"
        self.assertIn("swapped axes", self.follow(replay, "user", **STOCK))


class FreshClone(Shell):
    echoes = True

    def test_each_page_in_a_clone_of_its_own_with_no_compiler_cache(self):
        for page in IN_A_CLONE:
            with self.subTest(page.name):
                subprocess.run(["git", "clone", "--quiet", ROOT, page.stem], check=True)
                commands = "".join(blocks("sh", page.read_text()))
                self.follow(commands, page.stem, **STOCK, CCACHE_DISABLE="1")


class Figures(Shell):
    echoes = True

    def test_each_command_gives_its_figures(self):
        self.follow_page(FIGURES, **installed())
