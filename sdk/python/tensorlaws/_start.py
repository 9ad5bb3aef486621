"""What the tool runs, under any interpreter: `_start.py WHERE CLASS OPERATIONS [DEVICE]`."""

import importlib
import importlib.util
import os
import sys


def main() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [
        entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)
    ]
    # This package alone: the folder around it may hold another interpreter's libraries.
    spec = importlib.util.spec_from_file_location("tensorlaws", f"{folder}/__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    importlib.import_module("tensorlaws._child").main()


if __name__ == "__main__":
    main()
