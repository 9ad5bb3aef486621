"""ONNX Runtime on the CPU, with its optimiser's level as an option."""

from __future__ import annotations

import contextlib
import ctypes
import os
from collections.abc import Sequence
from typing import Any

from tensorlaws import Onnx, Unsupported

# Under pytest the library may be imported outside a subject's process, which has this set.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime as ort  # noqa: E402
from onnxruntime.capi import onnxruntime_pybind11_state as errors  # noqa: E402

LEVELS = {"none": "ORT_DISABLE_ALL", "basic": "ORT_ENABLE_BASIC", "all": "ORT_ENABLE_ALL"}
M_PERTURB = -6


class Adapter(Onnx):
    _loaded = None

    def __init__(self) -> None:
        # A cell that was never written must not be right by luck. Only glibc can see to that.
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).mallopt(M_PERTURB, 0x5A)

    def profile(self) -> dict[str, Any]:
        profile = super().profile()
        profile["options"]["optimiser"] = list(LEVELS)
        return profile

    def broadcast_to(self, t: Any, dims: list[int]) -> Any:
        # The optimiser spares an Expand that is an output, so its reader would get the blame.
        result = super().broadcast_to(t, dims)
        return self.clone(result) if 0 in dims else result

    def _load(self, model: Any) -> Any:
        options = ort.SessionOptions()
        level = LEVELS[self.options.get("optimiser", "all")]
        options.graph_optimization_level = getattr(ort.GraphOptimizationLevel, level)
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_cpu_mem_arena = False  # It would hand out old cells.
        # Or a wrongly inferred shape shows only in the node that reads it.
        options.add_session_config_entry("session.strict_shape_type_inference", "1")
        return ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        try:
            if model is not self._loaded:
                self._session, self._loaded = self._load(model), model
            return list(self._session.run(None, inputs))
        except errors.NotImplemented:
            raise Unsupported("it has no kernel for some operation in this type") from None
        except errors.InvalidArgument as error:
            if "Tile output tensor would" in str(error):
                raise Unsupported("by design, a Tile gives at most 4 GiB") from None
            raise
