"""Where the program `tensorlaws` is."""

from pathlib import Path


def tool() -> Path:
    package = Path(__file__).parent
    # A wheel has it inside the package, and a CMake install beside share/tensorlaws/python.
    inside = package / "bin/tensorlaws"
    return inside if inside.exists() else package.parents[3] / "bin/tensorlaws"
