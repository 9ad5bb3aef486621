"""PyTorch's tensors, over the engine's own memory or over a copy of it on a device."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.utils.dlpack

from .arrays import CODES, FURTHER_TYPES, Array, Arrays, Buffer, array_at
from .engine import RunIsOver, ask

# By width, a type that every version passes through DLPack.
CARRIERS = {1: "|u1", 2: "<i2", 4: "<i4", 8: "<i8", 16: "<c16"}
# A larger allocation may stand for a far tensor, and must stay untouched.
MOST_POISONED_BYTES = 1 << 26
GUARD_BYTES = 1 << 14
PAGE, NEAR_REACH, FAR_REACH, SCANNED_AT_ONCE = 1 << 12, 1 << 20, 1 << 31, 1 << 28


def type_named(dtype: str) -> Any:
    return getattr(torch, FURTHER_TYPES.get(dtype) or np.dtype(CODES[dtype]).name)


def host_bytes(address: int, count: int) -> torch.Tensor:
    return torch.from_numpy(array_at(address, [count], "|u1"))


class Poisoning(torch.overrides.TorchFunctionMode):
    """Fills what the kernel allocates, and a guard after it."""

    def __init__(self, poison: int) -> None:
        self.poison = poison
        self.guarded: list[tuple[Any, int]] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if torch.compiler.is_compiling() or type(result) is not torch.Tensor:
            return result
        name = getattr(func, "__name__", "").removeprefix("new_")
        if name.startswith("empty") and result.layout == torch.strided and not result.is_meta:
            storage: Any = result.untyped_storage()
            if 0 < (size := storage.nbytes()) <= MOST_POISONED_BYTES:
                if storage.resizable() and not (kwargs or {}).get("pin_memory"):
                    storage.resize_(size + GUARD_BYTES)
                    self.guarded.append((storage, size))
                storage.fill_(self.poison)
        return result

    def hand_in_guards(self) -> None:
        for storage, size in self.guarded:
            if storage.nbytes() == size + GUARD_BYTES:  # The kernel may have resized it.
                every = torch.empty(0, dtype=torch.uint8, device=storage.device).set_(storage)
                guard = every[size:].cpu()
                ask("guard", guard.data_ptr(), GUARD_BYTES, size)


class TorchArrays(Arrays):
    lacks_reversal = True

    def __init__(self) -> None:
        super().__init__(torch)

    def span(self, buffer: Buffer, lead: int, number: int) -> torch.Tensor:
        """A vector from `lead` elements before the first to the last."""
        start = buffer.address - lead * buffer.width
        cells = array_at(start, [lead + buffer.end], CARRIERS[buffer.width])
        return torch.utils.dlpack.from_dlpack(cells)

    def data(self, buffer: Buffer, dtype: str, number: int) -> Any:
        # A slice of a larger tensor starts inside its storage.
        lead = int(buffer.is_shifted)
        span = self.span(buffer, lead, number).view(type_named(dtype))
        return span.as_strided(buffer.dims, buffer.strides, int(span.storage_offset()) + lead)

    def on_host(self, result: Any) -> Array | None:
        if not isinstance(result, torch.Tensor):
            return super().on_host(result)
        plain = result.detach().resolve_conj().resolve_neg().cpu()
        carrier = getattr(torch, np.dtype(CARRIERS[plain.element_size()]).name)
        return plain.view(carrier).numpy()

    def wait(self) -> None:
        """On a device, an error in a kernel shows only now."""

    @contextlib.contextmanager
    def calling(self, poison: int) -> Iterator[None]:
        poisoning = Poisoning(poison)
        with poisoning:
            yield
        self.wait()
        poisoning.hand_in_guards()


class Placed(NamedTuple):
    number: int
    host: int
    """The address that the windows count from."""
    windows: list[list[int]]
    region: torch.Tensor
    start: int
    """Where in the region `host` lies."""
    pointer: int
    """And where the kernel's pointer does."""


class DeviceArrays(TorchArrays):
    """Copies the pages that hold cells into zeroed arenas, which all cases share."""

    def __init__(self, device: str) -> None:
        super().__init__()
        self.device = torch.device(device)
        self.arenas: dict[tuple[bool, int], torch.Tensor] = {}
        self.placed: dict[tuple[bool, int], Placed] = {}
        torch.zeros(1, device=self.device)

    def arena(self, key: tuple[bool, int], size: int) -> torch.Tensor:
        if key not in self.arenas or len(self.arenas[key]) < size + PAGE:
            self.arenas.pop(key, None)
            unit = FAR_REACH // 8 if key[0] else 8 * NEAR_REACH
            try:
                self.arenas[key] = torch.zeros(
                    (size // unit + 2) * unit, dtype=torch.uint8, device=self.device
                )
            except torch.OutOfMemoryError:
                why = "the device has no room for a far tensor" if key[0] else "the device is full"
                raise RunIsOver("skipped", why) from None
        return self.arenas[key][-self.arenas[key].data_ptr() % PAGE :][:size]

    def span(self, buffer: Buffer, lead: int, number: int) -> torch.Tensor:
        host, windows, is_far = ask("windows", number)
        start = NEAR_REACH + is_far * FAR_REACH * buffer.width
        key = (is_far, sum(far == is_far for far, _ in self.placed))
        region = self.arena(key, start + windows[-1][1] + NEAR_REACH)
        pointer = start + buffer.address - host
        self.placed[key] = Placed(number, host, windows, region, start, pointer)
        for first, end in windows:
            region[start + first : start + end] = host_bytes(host + first, end - first)
        return region[pointer - lead * buffer.width : pointer + buffer.end * buffer.width]

    def wait(self) -> None:
        torch.get_device_module(self.device).synchronize(self.device)

    def fetch(self, placed: Placed) -> None:
        """Leaves the region zeroed again."""
        for first, end in placed.windows:
            window = placed.region[placed.start + first : placed.start + end]
            host_bytes(placed.host + first, end - first).copy_(window)
            window.zero_()
        for number, part in enumerate(torch.split(placed.region, SCANNED_AT_ONCE)):
            if part.view(torch.int64).any():
                place = number * SCANNED_AT_ONCE + int(part.bool().byte().argmax())
                part.zero_()
                with contextlib.suppress(RunIsOver):
                    ask("stray write", placed.number, place - placed.pointer)

    def finish(self) -> None:
        every, self.placed = self.placed, {}
        try:
            self.wait()
            for placed in every.values():
                self.fetch(placed)
        except RuntimeError as error:
            raise RunIsOver("spoilt", f"it left the device unusable: {error}") from None
