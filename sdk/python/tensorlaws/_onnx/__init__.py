"""A whole program as one ONNX model."""

from .adapter import Onnx
from .graph import Value

__all__ = ["Onnx", "Value"]
