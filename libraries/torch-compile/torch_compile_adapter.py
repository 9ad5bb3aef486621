"""PyTorch, with each program under `torch.compile`. Inductor needs a C++ compiler on PATH."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch
import torch._inductor.config
from torch import Tensor
from torch._inductor.cpu_vec_isa import VecISA
from torch.utils._python_dispatch import _disable_current_modes

if TYPE_CHECKING:
    import torch_adapter
else:
    from tensorlaws.libraries import torch as torch_adapter

torch._inductor.config.compile_threads = 1
# With it, a function that fails to compile runs eagerly, and passes.
torch._dynamo.config.suppress_errors = False
# Each instruction set is probed by compiling alone. Loading the probe is slow, and it fails in
# conda-forge's build, which would then go without vector code.
VecISA._avx_py_load = ""


def numbers_of(digits: str, dtype: torch.dtype) -> list[Any]:
    with _disable_current_modes():
        return torch.frombuffer(bytearray.fromhex(digits), dtype=dtype).tolist() if digits else []


@torch.compiler.allow_in_graph  # type: ignore[untyped-decorator]
def literal(digits: str, dtype: torch.dtype, device: torch.device) -> Tensor:
    """The graph gets `torch.tensor([...])`, and Dynamo need not trace each number."""
    return torch.tensor(numbers_of(digits, dtype), dtype=dtype, device=device)


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def number_of(bits: int, dtype: torch.dtype) -> Any:
    """Worked out while tracing, so that the graph does not break here."""
    return numbers_of(bits.to_bytes(8, "little").hex(), dtype)[0]


class Adapter(torch_adapter.Adapter):
    def __init__(self, device: str = "cpu") -> None:
        super().__init__(device)
        self.skips_stray_indices = False  # The profile sends none, and the check would be traced.
        # The first compilation is by far the longest, and here it has no deadline.
        probe = torch.compile(lambda x: x * 2 if torch.compiler.is_compiling() else x)
        if probe(torch.ones(2, device=self.device)).sum() != 4:
            raise SystemExit("torch.compile compiles nothing here: is TORCH_COMPILE_DISABLE set?")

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
            "default_cases": 2,
        }

    def begin(self, dtype: str, options: dict[str, Any]) -> None:
        super().begin(dtype, options)
        self.dynamic = options.get("dynamic", False)

    def compile(self, function: Callable[..., list[Tensor]]) -> Any:
        # Dynamo cannot trace a buffer, so the cells of each constant become a string.
        scope = function.__globals__
        for name, value in scope.items():
            if isinstance(value, array | bytearray):
                scope[name] = bytes(value).hex()
        torch.compiler.reset()
        compiled = torch.compile(function, dynamic=self.dynamic)

        def call(*inputs: Tensor) -> list[Tensor]:
            # Dynamo would compile the function in pieces before it let an Unsupported out.
            function(*(t.clone() for t in inputs))
            return compiled(*inputs)

        return call

    def flat(self, values: Any) -> Tensor:
        if not isinstance(values, str):
            return super().flat(values)
        cells: Tensor = literal(values, self.dtype, self.device)
        return cells

    def as_number(self, value: int) -> tuple[torch.dtype, Any]:
        return self.dtype, number_of(value, self.dtype)

    def cell(self, value: int) -> Tensor:
        return torch.full((), number_of(value, self.dtype), dtype=self.dtype, device=self.device)

    def repeat(self, t: Tensor, axis: int, counts: list[int]) -> Tensor:
        if len(counts) == 1:
            return super().repeat(t, axis, counts)
        # Without the size, the graph would break here.
        return t.repeat_interleave(self.index(counts, [len(counts)]), axis, output_size=sum(counts))
