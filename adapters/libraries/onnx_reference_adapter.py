"""ONNX's own checker and reference evaluator, which vouch for the models that we make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import onnx
from onnx.reference import ReferenceEvaluator

from tensorlaws import Onnx


class Adapter(Onnx):
    def profile(self) -> dict[str, Any]:
        return super().profile() | {"nans": False}  # Its Expand multiplies by one.

    def pad(self, t: Any, before: list[int], after: list[int], mode: str, value: int) -> Any:
        if mode == "reflect" and 0 in t.shape:
            raise NotImplementedError("each width of a reflection is less than its extent, even 0")
        return super().pad(t, before, after, mode, value)

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        onnx.checker.check_model(model, full_check=True)
        return list(ReferenceEvaluator(model).run(None, inputs))
