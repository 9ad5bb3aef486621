"""A short script that shows a shrunk failure, for a report upstream."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import Any

from .._array_api import ArrayApi
from .._wire import Program
from .array_api import ArrayApiScript
from .on_adapter import AdapterScript
from .script import Script

LONGEST_SCRIPT = 1 << 20


def attach_script(adapter: Any, program: Program, device: str | None) -> None:
    """The script uses the library alone if it can, and otherwise the adapter."""
    brief = Path(program.attachments, ".failure")
    if not brief.exists():
        return
    kinds: list[type[Script]] = [AdapterScript]
    if hasattr(adapter, "_is_unoptimised"):
        from .onnx_model import OnnxScript

        kinds.insert(0, OnnxScript)
    elif isinstance(adapter, ArrayApi) and not program.calls:
        kinds.insert(0, ArrayApiScript)
    for kind in kinds:
        # A subclass may do anything, and no script is worth a failure of its own.
        with contextlib.suppress(Exception):
            text = kind(adapter, program, json.loads(brief.read_text()), device).text()
            if len(text) <= LONGEST_SCRIPT:
                brief.with_name("repro.py").write_text(text, "utf-8")
            return
