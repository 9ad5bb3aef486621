"""Runs a body for the engine, in the process where the cases run."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import traceback

import pytest

from .._marks import Unsupported
from . import Body, engine
from .arrays import Allocator, arrays_for, poison_what_numpy_allocates
from .case import KernelCase
from .engine import RunIsOver

allocators: list[Allocator] = []


def mistake_in_words(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(os.path.dirname(__file__))]
    lines = traceback.format_exception_only(type(error), error) + traceback.format_list(theirs)
    return "".join(lines).rstrip()


class BodyServer:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.arrays = arrays_for(body.arrays, body.device)
        self.interpreter = None
        may_launch = self.arrays.module.__name__ == "torch" and importlib.util.find_spec("triton")
        if may_launch and os.environ.get("TRITON_INTERPRET") == "1":
            from .triton_interpreter import Interpreter

            self.interpreter = Interpreter()
        allocators.append(poison_what_numpy_allocates())

    def ending_of(self, k: KernelCase) -> RunIsOver | None:
        try:
            self.body.function(k)
            k._hand_in_models()
        except RunIsOver as over:
            if over.how == "refused":  # The body may have planted values in an input.
                with contextlib.suppress(ValueError, RunIsOver):
                    k._hand_in_models()
            return over
        except (Unsupported, pytest.skip.Exception) as reason:
            return RunIsOver("skipped", f"unsupported: {reason}")
        except BaseException as error:
            return RunIsOver("mistaken", mistake_in_words(error))
        return None

    def run(self, poison: int) -> None:
        """Nothing may escape, since ctypes would print it and go on."""
        k = KernelCase(self.arrays, self.body.dtypes, poison)
        if self.interpreter:
            self.interpreter.begin(k)
        ending = self.ending_of(k)
        try:
            self.arrays.finish()
        except RunIsOver as over:
            ending = over
        except BaseException as error:
            ending = RunIsOver("mistaken", mistake_in_words(error))
        if ending:
            with contextlib.suppress(RunIsOver):
                why = ending.why.encode(errors="backslashreplace").decode()
                engine.ask("end", ending.how or "mistaken", why)

    def serve(self) -> None:
        traits = {
            "is_on_a_device": bool(self.body.device),
            "lacks_reversal": self.arrays.lacks_reversal,
        }
        engine.serve(traits | self.body.values, self.run)
