"""ONNX's own checker and reference evaluator, which vouch for the models that we make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import onnx
from onnx.reference import ReferenceEvaluator

from tensorlaws import Onnx


class Adapter(Onnx):
    _loaded = None

    def run(self, model: Any, inputs: dict[str, Any]) -> Sequence[Any]:
        if model is not self._loaded:
            onnx.checker.check_model(model, full_check=True)
            self._evaluator, self._loaded = ReferenceEvaluator(model), model
        return list(self._evaluator.run(None, inputs))
