"""The part of an adapter's source that some of its methods need, without tensorlaws."""

from __future__ import annotations

import ast
import inspect
import re
import sys


def names_in(node: ast.AST) -> set[str]:
    """Of variables and of attributes alike."""
    nodes = list(ast.walk(node))
    return {n.id for n in nodes if isinstance(n, ast.Name)} | {
        n.attr for n in nodes if isinstance(n, ast.Attribute)
    }


def bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    stores = (n for n in ast.walk(node) if isinstance(n, ast.Name))
    return {n.id for n in stores if isinstance(n.ctx, ast.Store)}


def needed_of(statements: list[ast.stmt], wanted: set[str]) -> list[ast.stmt]:
    """Adds to `wanted` all that those statements use."""
    while True:
        kept = [one for one in statements if bound_by(one) & wanted]
        used = set().union(*map(names_in, kept))
        if used <= wanted:
            return kept
        wanted |= used


def without_annotations(node: ast.AST) -> None:
    for one in ast.walk(node):
        if isinstance(one, ast.arg):
            one.annotation = None
        elif isinstance(one, ast.FunctionDef):
            one.returns = None


def is_ours(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom) and bool(
        re.match(r"(from|import) (tensorlaws|__future__)\b", ast.unparse(node))
    )


def source_of(classes: list[type], methods: set[str]) -> str:
    """`classes` come subclass first. Each becomes a `Subject` that extends an earlier `Subject`."""
    parts: list[str] = []
    for kind in classes:
        tree = ast.parse(inspect.getsource(sys.modules[kind.__module__]))
        without_annotations(tree)
        own = next(
            n for n in ast.walk(tree) if isinstance(n, ast.ClassDef) and n.name == kind.__name__
        )
        own.body = needed_of(own.body, methods)
        if not own.body:
            continue
        own.name, own.bases, own.decorator_list = "Subject", [ast.Name("Subject")], []
        others = [one for one in tree.body if one is not own and not is_ours(one)]
        kept = needed_of(others, names_in(own) - {"Subject"})
        imports = [one.lineno for one in kept if isinstance(one, ast.Import | ast.ImportFrom)]
        # What comes before an import may configure the library, as by turning its telemetry off.
        settings = [
            one
            for one in others[1 if ast.get_docstring(tree) else 0 :]
            if one.lineno < max(imports, default=0) and not bound_by(one)
        ]
        kept = needed_of(others, set().union(names_in(own), *map(names_in, settings)) - {"Subject"})
        lines = [ast.unparse(one) for one in others if one in kept or one in settings]
        parts.insert(0, "\n".join([*lines, "\n", ast.unparse(own)]))
    text = re.sub(r"\b(tensorlaws\.)?Unsupported\b", "NotImplementedError", "\n\n\n".join(parts))
    if re.search(r"\btensorlaws\b|\battach\(", text):
        raise LookupError("the adapter needs tensorlaws")
    return text
