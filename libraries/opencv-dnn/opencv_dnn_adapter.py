"""OpenCV's dnn module on the CPU, through its ONNX importer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from tensorlaws import Onnx, Unsupported

cv2.setNumThreads(1)
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class Adapter(Onnx):
    _loaded = None

    def profile(self) -> dict[str, Any]:
        return super().profile() | {
            "min_argument": -65535,  # Slice overflows near the ends of int.
            "max_argument": 65535,
            "empty_tensors": False,  # Reshape, Slice, Expand and Pad all mishandle them.
            "subnormals": False,  # It flushes them to zero while a net runs.
        }

    def pad(self, t: Any, before: list[int], after: list[int], mode: str, value: int) -> Any:
        if len(t.shape) > 5:
            raise Unsupported("Pad has at most PAD_MAX_DIMS axes")
        return super().pad(t, before, after, mode, value)

    def where(self, t: Any, mask: list[bool], other: Any) -> Any:
        if self.dtype == "bool":
            raise Unsupported("Where on bool is an unsupported operation")
        return super().where(t, mask, other)

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        if model is not self._loaded:
            data = np.frombuffer(model.SerializeToString(), np.uint8)
            self._net, self._loaded = cv2.dnn.readNetFromONNX(data), model
        for name, array in inputs.items():
            self._net.setInput(cv2.Mat(array, wrap_channels=False), name)
        return list(self._net.forward([output.name for output in model.graph.output]))
