"""PyTorch, with each program under `torch.compile`. Inductor needs a C++ compiler on PATH."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
import torch._inductor.config
import torch_adapter
from torch import Tensor


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def number_of(bits: int, dtype: torch.dtype) -> Any:
    """Worked out while tracing, so that the graph does not break here."""
    return torch.frombuffer(bytearray(bits.to_bytes(8, "little")), dtype=dtype)[0].item()


class Adapter(torch_adapter.Adapter):
    def __init__(self, device: str = "cpu") -> None:
        super().__init__(device)
        torch._inductor.config.compile_threads = 1
        # The first compilation is by far the longest, and here it has no deadline.
        torch.compile(lambda x: x * 2)(torch.ones(2, device=self.device))

    @staticmethod
    def profile() -> dict[str, Any]:
        profile = torch_adapter.Adapter.profile()
        return profile | {
            "options": {"dynamic": [False, True], **profile["options"], "threads": [1]},
            # Inductor leaves complex numbers to the eager kernels.
            "dtypes": [dtype for dtype in profile["dtypes"] if dtype[0] != "c"],
            "invalid_requests": False,
            "huge_empty_shapes": False,
            "min_argument": -(2**31),
            "max_argument": 2**31,
            "nans": False,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        super().begin(dtype, options)
        self.dynamic = options.get("dynamic", False)

    def compile(self, function: Callable[..., list[Tensor]]) -> Any:
        torch.compiler.reset()
        return torch.compile(function, dynamic=self.dynamic)

    def as_number(self, value: int) -> tuple[torch.dtype, Any]:
        return self.dtype, number_of(value, self.dtype)

    def cell(self, value: int) -> Tensor:
        return torch.full((), number_of(value, self.dtype), dtype=self.dtype, device=self.device)
