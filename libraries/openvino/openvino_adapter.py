"""OpenVINO's CPU plugin, through its ONNX front end."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from tensorlaws import Onnx, Unsupported

# `import openvino` would load the model converter, which sends telemetry.
sys.modules["openvino.tools"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402

CORE = ov.Core()
CONFIG = {
    "INFERENCE_PRECISION_HINT": "f32",
    "INFERENCE_NUM_THREADS": 1,
    "ENABLE_CPU_PINNING": False,
}


class Adapter(Onnx):
    _loaded = None

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "dtypes": ["f32", "bool", "i8", "u8", "i32", "f16"],  # It computes 64 bits as 32.
            "min_argument": -(2**31),
            "max_argument": 2**31 - 1,
            "empty_tensors": False,  # Many operations lose their shape, or divide by zero.
            "default_cases": 20,
            "subnormals": False,  # It flushes those of a constant on purpose.
        }

    def pad(self, t: Any, before: list[int], after: list[int], mode: str, value: int) -> Any:
        if mode == "wrap":
            raise Unsupported("Unsupported padding mode: [wrap]")
        return super().pad(t, before, after, mode, value)

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        if model is not self._loaded:
            read = CORE.read_model(model.SerializeToString())
            self._compiled, self._loaded = CORE.compile_model(read, "CPU", CONFIG), model
        # The front end drops an input that nothing reads.
        used = {name for port in self._compiled.inputs for name in port.names}
        fed = {name: array for name, array in inputs.items() if name in used}
        return list(self._compiled(fed).to_tuple())
