"""ONNX Runtime on the CPU, with its optimiser's level as an option."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import onnxruntime as ort
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from tensorlaws import Onnx

LEVELS = {"none": "ORT_DISABLE_ALL", "basic": "ORT_ENABLE_BASIC", "all": "ORT_ENABLE_ALL"}


class Adapter(Onnx):
    def profile(self) -> dict[str, Any]:
        profile = super().profile()
        profile["options"]["optimiser"] = list(LEVELS)
        return profile

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        options = ort.SessionOptions()
        level = LEVELS[self.options.get("optimiser", "all")]
        options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, level)
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            session = ort.InferenceSession(
                model.SerializeToString(), options, ["CPUExecutionProvider"]
            )
            return list(session.run(None, inputs))
        except errors.NotImplemented:
            raise NotImplementedError("it has no kernel for some operation in this type") from None
