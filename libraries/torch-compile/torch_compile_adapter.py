"""PyTorch, with each program under `torch.compile`. Inductor needs a C++ compiler on PATH."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import torch
import torch._inductor.config
from torch import Tensor
from torch._inductor.cpu_vec_isa import VecISA
from torch.fx.experimental.symbolic_shapes import guard_or_false, guard_or_true
from torch.utils._python_dispatch import _disable_current_modes

from tensorlaws import Unsupported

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
# What `fullgraph=True` sets. Without them, the graph breaks at a mask or an index of rank 0.
CAPTURES = {"capture_dynamic_output_shape_ops": True, "capture_scalar_outputs": True}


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


def count_of(item: dict[str, Any]) -> int:
    """The last extent of an index, or of those that a mask stands for."""
    count: int = sum(item["mask"]) if "mask" in item else item["dims"][-1]
    return count


class Adapter(torch_adapter.Adapter):
    puts_strays_in_a_copy = False
    # What an eager run has made for the compiled function, and what that has yet to use.
    made: list[Any]
    given: list[Any] | None = None

    def __init__(self, device: str = "cpu") -> None:
        super().__init__(device)
        self.skips_stray_indices = False  # The profile sends none, and the check would be traced.
        self.made = []
        # The first compilation is by far the longest, and here it has no deadline.
        probe = torch.compile(lambda x: x * 2 if torch.compiler.is_compiling() else x)
        if probe(torch.ones(2, device=self.device)).sum() != 4:
            raise SystemExit("torch.compile compiles nothing here: is TORCH_COMPILE_DISABLE set?")

    @staticmethod
    def profile() -> dict[str, Any]:
        profile = torch_adapter.Adapter.profile()
        options = {
            # With None, an extent becomes a symbol once a call has changed it.
            "dynamic": [False, True, None],
            **profile["options"],
            "threads": [1],
            "indices": ["constant", "run_time"],
        }
        del options["exchange"], options["host_layout"]
        return profile | {
            "options": options,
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
        self.at_run_time = options.get("indices", "constant") == "run_time"

    def compile(self, function: Callable[..., list[Tensor]]) -> Any:
        # Dynamo cannot trace a buffer, so the cells of each constant become a string.
        scope = function.__globals__
        for name, value in scope.items():
            if isinstance(value, array | bytearray):
                scope[name] = bytes(value).hex()
        torch.compiler.reset()
        compiled = torch.compile(function, dynamic=self.dynamic)
        # Other programs keep Dynamo's defaults, which most of its users have.
        settings = CAPTURES if {"pick", "put", "put_copy"} & {*function.__code__.co_names} else {}

        def call(*inputs: Tensor) -> list[Tensor]:
            # Dynamo would compile the function in pieces before it let an Unsupported out.
            self.made = []
            function(*(t.clone() for t in inputs))
            # Dynamo makes an input of the graph from each tensor that it finds here.
            self.given = list(self.made)
            try:
                with torch._dynamo.config.patch(settings):
                    return compiled(*inputs)
            finally:
                self.given = None

        return call

    def _tensor(self, entries: list[Any], dims: Any, dtype: torch.dtype, layout: str) -> Tensor:
        if not self.at_run_time:
            return super()._tensor(entries, dims, dtype, "dense")  # The compiler lays it out.
        if self.given is None:
            self.made.append(super()._tensor(entries, dims, dtype, layout))
        tensor: Tensor = self.made[-1] if self.given is None else self.given.pop(0)
        return tensor

    def _along(self, t: Tensor, axis: int, indices: list[int]) -> list[int]:
        if min(indices, default=0) >= 0:
            return indices
        # With a symbol for the extent, each entry would be a node of the graph.
        extent = operator.index(t.size(axis))
        return [index + extent if index < 0 else index for index in indices]

    def _source(self, source: Tensor) -> Any:
        """The eager run takes the number out of the tensor, which would break the graph."""
        if source.ndim or self._option("scalar") == "tensor":
            return source
        if self.given is None:
            self.made.append(source.item())
        return self.made[-1] if self.given is None else self.given.pop(0)

    def _out(self, out: Tensor | None) -> Tensor | None:
        if out is not None and not out.is_contiguous():
            raise Unsupported("Dynamo leaves an out= that is not contiguous to the eager kernel")
        return out

    def pick(self, t: Tensor, items: tuple[Any, ...]) -> Tensor:
        result = super().pick(t, items)
        # Dynamo cannot know how many cells a mask keeps, and would break at a step that asks.
        counts = [count_of(item) for item in items if isinstance(item, dict) and item["dims"]]
        count = max(counts) if all(counts) else 0
        for extent in result.shape:
            if guard_or_true(extent > 0) and not guard_or_false(extent > 0):
                torch._check(extent == count)  # type: ignore[no-untyped-call]
        return result

    def exchange(self, t: Tensor) -> Tensor:
        """Dynamo traces this route, and no other."""
        held = t.view(torch.int16) if t.dtype == torch.bfloat16 else t
        return torch.from_numpy(held.cpu().numpy()).view(t.dtype).to(self.device)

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
