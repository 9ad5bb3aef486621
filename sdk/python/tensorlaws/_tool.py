"""Where the program `tensorlaws` is, and what ships beside it."""

from pathlib import Path


def prefix() -> Path:
    """The folder that holds bin/ and share/."""
    package = Path(__file__).parent
    if (package / "bin").is_dir():  # A wheel.
        return package
    if package.parents[1].name == "sdk":  # `pip install -e .`
        return package.parents[2] / "build/pip"
    return package.parents[3]  # CMake puts the package in share/tensorlaws/python.


def tool() -> Path:
    return prefix() / "bin/tensorlaws"


def folder_of_library(name: str) -> Path:
    return prefix() / "share/tensorlaws/libraries" / name.replace("_", "-")
