"""The forms in which NumPy and PyTorch offer each operation of moves_bench."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple


class Forms(NamedTuple):
    """One that allocates its result, and one that writes it to its argument, if there is such."""

    allocating: Callable[[], Any]
    into: Callable[[Any], Any] | None = None


def with_out(function: Callable[..., Any], *arguments: Any) -> Forms:
    return Forms(lambda: function(*arguments), lambda out: function(*arguments, out=out))


def items_of(library: Any, arguments: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(
        library.asarray(item["entries"], dtype=getattr(library, item["type"])).reshape(item["dims"])
        for item in arguments.get("items", [])
    )


def put_forms(library: Any, target: Any, items: tuple[Any, ...], source: Any) -> Forms:
    """Both are in place: on a copy in the library's own memory, and on the shared output."""

    def put(out: Any) -> Any:
        out[items] = source
        return out

    return Forms(partial(put, library.asarray(target, copy=True)), put)


def numpy_forms(numpy: Any, op: str, inputs: list[Any], arguments: dict[str, Any]) -> Forms:
    first, last = inputs[0], inputs[-1]
    axis = arguments.get("axis")
    indices = numpy.array(arguments.get("indices", []), numpy.int64)
    mask = numpy.array(arguments.get("mask", []), bool)
    items = items_of(numpy, arguments)
    if op == "put":
        return put_forms(numpy, first, items, last)
    triangle = numpy.triu if arguments.get("upper") else numpy.tril

    def scatter(out: Any) -> Any:
        out[...] = first
        numpy.put_along_axis(out, indices.reshape(last.shape), last, axis)
        return out

    def pad() -> Any:
        widths = list(zip(arguments["before"], arguments["after"], strict=True))
        return numpy.pad(first, widths, arguments["mode"])

    return {
        "index_select": with_out(numpy.take, first, indices, axis),
        "gather": Forms(lambda: numpy.take_along_axis(first, indices.reshape(first.shape), axis)),
        "scatter": Forms(lambda: scatter(numpy.empty_like(first)), scatter),
        "concat": with_out(numpy.concatenate, inputs, axis),
        "stack": with_out(numpy.stack, inputs, axis),
        "pad": Forms(pad),
        "repeat": Forms(lambda: numpy.repeat(first, arguments["counts"][0], axis)),
        "tile": Forms(lambda: numpy.tile(first, arguments["counts"])),
        "roll": Forms(lambda: numpy.roll(first, arguments["shift"], axis)),
        "where": Forms(lambda: numpy.where(mask.reshape(first.shape), first, last)),
        "pick": Forms(lambda: first[items]),
        "triangle": Forms(lambda: triangle(first, arguments["diagonal"])),
    }[op]


def torch_forms(torch: Any, op: str, inputs: list[Any], arguments: dict[str, Any]) -> Forms:
    first, last = inputs[0], inputs[-1]
    axis = arguments.get("axis")
    indices = torch.tensor(arguments.get("indices", []), dtype=torch.int64)
    mask = torch.tensor(arguments.get("mask", []), dtype=torch.bool)
    if op in ("gather", "scatter"):
        indices = indices.reshape(first.shape)
    if op == "where":
        mask = mask.reshape(first.shape)
    items = items_of(torch, arguments)
    if op == "put":
        return put_forms(torch, first, items, last)
    triangle = torch.triu if arguments.get("upper") else torch.tril

    def pad() -> Any:
        pairs = zip(arguments["before"][::-1], arguments["after"][::-1], strict=True)
        widths = [width for pair in pairs for width in pair]
        # A reflection needs a leading axis that it leaves alone.
        return torch.nn.functional.pad(first[None], widths, arguments["mode"])[0]

    return {
        "index_select": with_out(torch.index_select, first, axis, indices),
        "gather": with_out(torch.gather, first, axis, indices),
        "scatter": with_out(torch.scatter, first, axis, indices, last),
        "concat": with_out(torch.cat, inputs, axis),
        "stack": with_out(torch.stack, inputs, axis),
        "pad": Forms(pad),
        "repeat": Forms(lambda: first.repeat_interleave(arguments["counts"][0], axis)),
        "tile": Forms(lambda: first.tile(arguments["counts"])),
        "roll": Forms(lambda: first.roll(arguments["shift"], axis)),
        "where": with_out(torch.where, mask, first, last),
        "pick": with_out(torch.ops.aten.index, first, items),
        "triangle": with_out(triangle, first, arguments.get("diagonal")),
    }[op]
