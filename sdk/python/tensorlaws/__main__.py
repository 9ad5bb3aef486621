"""The command `tensorlaws`, which checks Python libraries in the interpreter that it came with."""

from __future__ import annotations

import os
import signal
import sys

from ._tool import tool


def main() -> None:
    # Python ignores it, and the tool would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.environ.setdefault("TENSORLAWS_INTERPRETER", sys.executable)
    os.execv(tool(), [str(tool()), *sys.argv[1:]])


if __name__ == "__main__":
    main()
