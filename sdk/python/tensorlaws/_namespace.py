"""What a library of the array API standard says of itself, and how its cells reach the host."""

from __future__ import annotations

import contextlib
import importlib.util
import re
from typing import Any


def info_of(xp: Any) -> Any:
    """None before the standard of 2023."""
    return xp.__array_namespace_info__() if hasattr(xp, "__array_namespace_info__") else None


def capabilities_of(xp: Any) -> dict[str, Any]:
    info = info_of(xp)
    return dict(info.capabilities()) if info else {}


def device_named(xp: Any, name: str) -> Any:
    """The standard gives devices no names, so this goes by how they print."""
    info = info_of(xp)
    for device in info.devices() if info else ():
        words = f"{device} {device!r} {getattr(device, 'platform', '')}"
        if re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.])", words, re.IGNORECASE):
            return device
    return name


def bytes_on_the_host(t: Any) -> bytes | None:
    """All the cells at once, if NumPy is there to take them."""
    if not importlib.util.find_spec("numpy"):
        return None
    import numpy as np

    for placement in ({}, {"device": "cpu"}) if hasattr(t, "__dlpack__") else ():
        # DLPack cannot describe every array, and an error in its cells shows again below.
        with contextlib.suppress(BufferError, RuntimeError, TypeError, ValueError):
            return np.from_dlpack(t, **placement).tobytes()  # type: ignore[arg-type]
    if hasattr(t, "todense"):
        return np.asarray(t.todense()).tobytes()
    return np.asarray(t).tobytes() if hasattr(t, "__array__") else None


def has_standard_of_2024(xp: Any) -> bool:
    """A library that names no version is taken to be recent."""
    return str(getattr(xp, "__array_api_version__", "2024")) >= "2024"
