"""Files that an adapter makes of a case, to be saved beside it if it fails."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

folder: Path | None = None


def attach(extension: str, write: Callable[[Path], object]) -> None:
    """Offers a file to be saved beside this case, if it turns out to be a shrunk failure.

    Only then is `write` called, with the path to write to. Call this before the library may crash.
    """
    if folder is not None:
        write(folder / extension)
