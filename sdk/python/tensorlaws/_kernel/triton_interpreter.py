"""Makes Triton's interpreter agree with its compiler, where they differ on moving cells."""

from __future__ import annotations

import ast
import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import triton.language as tl
from triton.runtime import autotuner, interpreter, jit

from .case import KernelCase
from .engine import RunIsOver, ask

GRID_LIMITS = (2**31 - 1, 65_535, 65_535)
# A wide load costs more than a narrow one.
CELLS_IN_A_STEP = 2048
INTEGER_TYPES = {f"{s[0]}{n}": f"{s}{n}" for s in ("int", "uint") for n in (8, 16, 32, 64)}
Handle, Builder = interpreter.TensorHandle, interpreter.InterpreterBuilder


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` gets the function that it replaces first."""
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))


def cell_by_cell(is_and: bool, *operands: Callable[[], Any]) -> Any:
    """Only a constant cuts `and` or `or` short."""
    blocks: list[Any] = []
    for operand in operands:
        if isinstance(value := operand(), tl.tensor):
            blocks.append(value)
        elif bool(value) != is_and:
            return value
    join = tl.tensor.logical_and if is_and else tl.tensor.logical_or
    return functools.reduce(join, blocks) if blocks else value


def negated(value: Any) -> Any:
    return value == 0 if isinstance(value, tl.tensor) else not value


class BlockLogic(ast.NodeTransformer):
    """Python's `and`, `or` and `not` would take a whole block for one truth."""

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        nothing = ast.arguments(posonlyargs=[], args=[], kwonlyargs=[], kw_defaults=[], defaults=[])
        operands = [ast.Lambda(nothing, value) for value in node.values]
        is_and = ast.Constant(isinstance(node.op, ast.And))
        return ast.Call(ast.Name("_cell_by_cell", ast.Load()), [is_and, *operands], [])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Not):
            return node
        return ast.Call(ast.Name("_negated", ast.Load()), [node.operand], [])


def patch_tensor(original: Any, tensor: Any, scope: Any) -> None:
    """Triton 3.6 takes a scalar for an integer in a way that NumPy 2.4 refuses."""
    original(tensor, scope)
    scope.set_attr(tensor, "__index__", lambda scalar: int(scalar.handle.data.item()))


def widened(handle: Any) -> Any:
    """The interpreter holds a bf16 as an integer."""
    if handle.dtype.scalar != tl.bfloat16:
        return handle
    return Handle((handle.data.astype(np.uint32) << 16).view(np.float32), tl.float32)


def narrowed(values: Any) -> Any:
    bits = np.asarray(values, np.float32).view(np.uint32)
    rounded = np.where(np.isnan(values), bits | 0x400000, bits + 0x7FFF + (bits >> 16 & 1))
    return Handle((rounded >> 16).astype(np.uint16), tl.bfloat16)


def binary_op(original: Any, builder: Any, left: Any, right: Any, op: Any) -> Any:
    result = original(builder, widened(left), widened(right), op)
    if result.data.dtype == np.bool_:  # A comparison would keep the type of its operands.
        return Handle(result.data, tl.int1)
    return narrowed(result.data) if left.dtype.scalar == tl.bfloat16 else result


def cast(original: Any, builder: Any, source: Any, to: Any, *rest: Any) -> Any:
    if tl.bfloat16 not in (source.dtype.scalar, to.scalar):
        return original(builder, source, to, *rest)
    wide = widened(source)
    if wide.dtype.scalar != tl.float32:
        wide = original(builder, wide, tl.float32, *rest)
    if to.scalar == tl.bfloat16:
        return narrowed(wide.data)
    return wide if to.scalar == tl.float32 else original(builder, wide, to, *rest)


def typed_arguments(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Each by name. An integer gets the type of its annotation, or 64 bits if it needs them."""
    if len(args) > len(function.arg_names) or set(function.arg_names[: len(args)]) & set(kwargs):
        raise TypeError(f"{function.fn.__name__} was given too many arguments, or one twice")
    named = dict(zip(function.arg_names, args, strict=False)) | kwargs
    annotations = inspect.get_annotations(function.fn)
    for name, value in named.items():
        declared = jit._normalize_ty(annotations.get(name, ""))
        if type(value) is not int or declared == "constexpr":
            continue
        if kind := INTEGER_TYPES.get(declared, "int64" if 2**31 <= value < 2**63 else ""):
            dtype = getattr(tl, kind)
            named[name] = tl.tensor(Handle(np.array([value]).astype(kind), dtype), dtype)
    return named


class Interpreter:
    """It also holds each grid to a GPU's limits, and leaves a case that would take minutes."""

    def __init__(self) -> None:
        vars(interpreter).update(_cell_by_cell=cell_by_cell, _negated=negated)
        interpreter.ASTTransformer.visit_Module = lambda theirs, module: theirs.generic_visit(
            BlockLogic().visit(module)
        )
        Builder.get_bf16 = lambda _, value: narrowed(np.array([value], np.float32))
        wrap(Builder, "binary_op", binary_op)
        for name in ("cast_impl", "create_fp_to_fp"):
            wrap(Builder, name, cast)
        for name in ("create_masked_load", "create_masked_store"):
            wrap(Builder, name, self.access)
        wrap(Builder, "set_grid_idx", self.start_program)
        wrap(interpreter, "_patch_lang_tensor", patch_tensor)
        wrap(interpreter.InterpretedFunction, "run", self.launch)
        wrap(autotuner.Autotuner, "run", self.tune)

    def begin(self, k: KernelCase) -> None:
        self.k = k
        self.effort: float | None = None
        self.spent = 0.0
        self.configs: dict[tuple[Any, ...], Any] = {}

    def require(self, total: float) -> None:
        """Effort is counted and not timed, so that a seed gives the same cases everywhere."""
        if self.effort is None:
            self.effort = ask("effort") or math.inf
        if total > self.effort:
            raise RunIsOver("too slow", "Triton's interpreter would take too long")

    def access(self, original: Any, builder: Any, pointers: Any, *rest: Any) -> Any:
        self.spent += 1 + pointers.data.size / CELLS_IN_A_STEP
        self.require(self.spent)
        return original(builder, pointers, *rest)

    def start_program(self, original: Any, *args: Any) -> None:
        """The first programs show what the others will cost."""
        if self.programs_done:
            each = (self.spent - self.spent_before_launch) / self.programs_done
            self.require(self.spent_before_launch + each * self.programs)
        self.programs_done += 1
        self.spent += 1
        original(*args)

    def checked(self, grid: Any) -> tuple[int, ...]:
        extents = tuple(int(extent.__index__()) for extent in grid)
        self.require(0)
        if any(extent > limit for extent, limit in zip(extents, GRID_LIMITS, strict=False)):
            why = f"the grid {extents} is past a GPU's limits, which are {GRID_LIMITS}"
            raise RunIsOver("blundered", why)
        self.programs, self.programs_done = math.prod(extents), 0
        self.spent_before_launch = self.spent
        return extents

    def launch(
        self, run: Any, function: Any, *args: Any, grid: Any, warmup: bool, **kwargs: Any
    ) -> Any:
        if warmup:
            return None
        given = dict(zip(function.arg_names, args, strict=False)) | kwargs
        parameters = inspect.signature(function.fn).parameters.items()
        defaults = {name: p.default for name, p in parameters if p.default is not p.empty}
        extents = self.checked(grid(defaults | given) if callable(grid) else grid)
        # An offset wraps in silence on a GPU.
        with np.errstate(all="ignore"):
            return run(
                function, grid=extents, warmup=False, **typed_arguments(function, args, kwargs)
            )

    def tune(self, run: Any, tuner: Any, *args: Any, **kwargs: Any) -> Any:
        """Any configuration may be the fastest somewhere, so one is drawn."""
        every = tuner.configs
        tuner.nargs = dict(zip(tuner.arg_names, args, strict=False))
        fitting = tuner.prune_configs(kwargs) if len(every) > 1 else every
        labelled = {str(config.kwargs): config for config in fitting}
        key = (tuner, *labelled)
        if key not in self.configs:
            self.configs[key] = labelled[self.k.choice(tuner.base_fn.__name__, labelled)]
        tuner.configs = [self.configs[key]]
        try:
            return run(tuner, *args, **kwargs)
        finally:
            tuner.configs = every
