"""The laws, and saved cases, as pytest items. The tool runs and judges them."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import libraries
from ._pytest_server import Server
from ._tool import tool

if TYPE_CHECKING:
    import pytest

    from ._kernel import Body

Test = Callable[..., None]
Folder = str | os.PathLike[str]
# In the subject's process, this is the body of every item.
serve_here: Callable[[type | str | Body, pytest.FixtureRequest], None] | None = None


def setting_of(item: Any) -> Hashable:
    """Items with the same setting have the same fixtures, and so can share a process."""
    indices = getattr(getattr(item, "callspec", None), "indices", {})
    return item.parent.nodeid, tuple((k, v) for k, v in indices.items() if k != "subject")


def conclude(server: Server, answer: Any) -> None:
    """Ends the item as the tool's answer says."""
    import pytest

    __tracebackhide__ = True
    if answer is None:
        pytest.fail(server.problem, pytrace=False)
    print(answer["output"], end="")
    if failures := answer["failures"] + server.take_fixture_errors():
        pytest.fail(failures, pytrace=False)
    if answer["skipped"] is not None:
        pytest.skip(answer["skipped"].strip())
    if answer["known"] is not None:
        pytest.xfail(answer["known"])


def items(
    adapter: type | str, flags: Sequence[str], questions: Mapping[str, dict[str, str]]
) -> Test:
    """An item for each question, under its name."""
    import pytest

    name = adapter if isinstance(adapter, str) else f"{adapter.__module__}:{adapter.__qualname__}"
    # As they are before any fixture has run: the subject's process runs those for itself.
    environment, path = dict(os.environ), [os.path.abspath(entry) for entry in sys.path]
    servers: dict[Hashable, Server] = {}

    def items_left(item: pytest.Item) -> int:
        every = item.session.items
        later = every[every.index(item) + 1 :] if item in every else []
        ours = (one for one in later if getattr(one, "function", None) is test)
        return 1 + sum(setting_of(one) == setting_of(item) for one in ours)

    def finish(server: Server) -> None:
        server.stop()
        if errors := server.take_fixture_errors():
            pytest.fail(errors, pytrace=False)

    def test(_self: object = None, /, *, subject: str, request: pytest.FixtureRequest) -> None:
        __tracebackhide__ = True
        if serve_here:
            return serve_here(adapter, request)
        setting, left = setting_of(request.node), items_left(request.node)
        if setting not in servers:
            servers[setting] = Server([f"--python={name}", *flags], environment, path)
            request.session.addfinalizer(lambda: finish(servers[setting]))
        server = servers[setting]
        answer = server.ask(request.node, {**questions[subject], "items_left": left})
        if left == 1:
            server.stop()
        conclude(server, answer)
        if "finding" in questions[subject]:
            request.applymarker(pytest.mark.xfail(reason="it is mended", strict=False))

    vars(test)["replays_programs"] = True
    marked: Test = pytest.mark.parametrize("subject", list(questions))(test)
    return marked


def flags_for(**settings: object) -> list[str]:
    return [f"--{k.replace('_', '-')}={v}" for k, v in settings.items() if v is not None]


def case_files_in(root: Path) -> dict[str, Path]:
    """By their names below `root`, which may be one itself."""
    every = (Path(at, name) for at, _, names in os.walk(root, followlinks=True) for name in names)
    files = sorted(file for file in every if file.suffix.lower() in (".json", ".jsonl"))
    return {root.name: root} if root.is_file() else {str(f.relative_to(root)): f for f in files}


def findings_in(adapter: type | str, known: list[str]) -> dict[str, dict[str, str]]:
    """A question on each file of known findings."""
    folders = [Path(folder).absolute() for folder in known if folder != "none"]
    for folder in folders:
        if not folder.exists():
            raise FileNotFoundError(f"there is no folder of known findings {str(folder)!r}")
    if "none" not in known and (shipped := libraries.findings_of(adapter)):
        folders.append(shipped)
    named: dict[str, Path] = {}
    for number, folder in enumerate(folders, 1):
        for name, file in case_files_in(folder).items():
            named[f"known{number}/{name}" if f"known/{name}" in named else f"known/{name}"] = file
    return {name: {"finding": str(file)} for name, file in named.items()}


def suite(
    adapter: type | str,
    *,
    laws: str = "*",
    cases: int | None = None,
    seed: int | str | None = None,
    max_cells: int | None = None,
    known: Folder | Sequence[Folder] | None = None,
    save: str | os.PathLike[str] | None = None,
    dtypes: Sequence[str] = (),
    options: Mapping[str, Any] | None = None,
    everyday: bool = False,
    strict: bool = False,
    huge: bool = False,
    time: float | str | None = None,
    device: str | None = None,
) -> Test:
    """A pytest item for each law and known finding. Bind it to a name that starts with `test_`.

    `adapter` is a class, or what `--python` takes. The rest are the flags of `tensorlaws check`.
    `time` is for all the items together.
    """
    flags = flags_for(law=laws, cases=cases, seed=seed, max_cells=max_cells, time=time)
    flags += flags_for(device=device, save=save and os.path.abspath(save))
    if known is None:
        known = os.environ.get("TENSORLAWS_KNOWN") or []
    folders = [known] if isinstance(known, str | os.PathLike) else known
    paths = [str(one) if one == "none" else os.path.abspath(one) for one in folders]
    flags += [f"--known={path}" for path in paths]
    flags += [f"--dtype={dtype}" for dtype in dtypes]
    flags += [f"--option={name}={json.dumps(value)}" for name, value in (options or {}).items()]
    flags += ["--everyday"] * everyday + ["--strict"] * strict + ["--huge"] * huge
    listing = subprocess.run([tool(), "laws", f"--law={laws}"], capture_output=True, text=True)
    if listing.returncode != 0:
        raise ValueError(listing.stderr)
    names = [line.split()[0] for line in listing.stdout.splitlines()]
    return items(
        adapter, flags, findings_in(adapter, paths) | {name: {"law": name} for name in names}
    )


def regressions(
    adapter: type | str, folder: str | os.PathLike[str], *, device: str | None = None
) -> Test:
    """A pytest item for each case file below `folder`, which passes if all its cases replay."""
    root = Path(folder).resolve(strict=True)
    # With no file, the folder is the one item, and fails for being empty.
    named = case_files_in(root) or {root.name: root}
    questions = {name: {"file": str(file), "folder": str(root)} for name, file in named.items()}
    return items(adapter, [*flags_for(device=device), "--huge"], questions)
