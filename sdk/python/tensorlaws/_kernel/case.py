"""What the body of a kernel check draws from."""

from __future__ import annotations

import operator
import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .._marks import Unsupported
from .._session import causes_of, is_blunder
from .arrays import Array, Arrays, Buffer, array_at, code_for_bits, view_of
from .engine import RunIsOver, ask

T = TypeVar("T")
OUR_FOLDER = Path(__file__).parent
INDEX_TYPES = ("i64", "i32")
# To print a result's cells, by their width.
PLAIN_TYPES = {1: "u8", 2: "u16", 4: "u32", 8: "i64", 16: "c128"}


class Tensor:
    """`data` is for the kernel. When the body returns, it must equal `model`."""

    __slots__ = ("_model", "_number", "_shape", "data", "name")

    def __init__(self, name: str, number: int, data: Any, model: Array) -> None:
        self.name, self.data = name, data
        self._number, self._model, self._shape = number, model, model.shape

    @property
    def model(self) -> Array:
        """The cells' bits as unsigned integers. For indices and tables, their values."""
        return self._model

    @model.setter
    def model(self, given: Any) -> None:
        cells = np.asarray(given)
        if cells.shape != self._shape:
            raise ValueError(
                f"{self.name} has the shape {list(self._shape)}, "
                f"and its model was given the shape {list(cells.shape)}"
            )
        bits = cells.astype(self._model.dtype) if cells.dtype.kind in "biuV" else None
        if bits is None or (cells.itemsize > bits.itemsize and (bits != cells).any()):
            raise ValueError(
                f"the model of {self.name} holds {self._model.dtype}, and was given other values, "
                f"of {cells.dtype}: a constant is k.bits(number)"
            )
        self._model[...] = bits


def preconditions(
    dense_from: int | None = None,
    align: int = 1,
    like: Tensor | None = None,
    far: bool = True,
    far_stride: bool = True,
    positive_strides: bool = False,
    pool: bool = False,
    pool_axis: int = 0,
) -> list[object]:
    """The keywords of each call that draws a tensor."""
    flags = map(bool, (far, far_stride, positive_strides, pool))
    return [dense_from, align, like and like._number, *flags, pool_axis]


def label_of(value: object) -> str:
    """As it prints in any process."""
    return value if isinstance(value, str) else re.sub(" at 0x[0-9a-f]+", "", repr(value))


def as_data(argument: Any) -> Any:
    if type(argument) in (list, tuple):
        return type(argument)(map(as_data, argument))
    return argument.data if isinstance(argument, Tensor) else argument


def in_words(error: BaseException) -> str:
    """The exception, and on a line of its own where it was raised."""
    frames = traceback.walk_tb(causes_of(error)[-1].__traceback__)
    places = [(Path(frame.f_code.co_filename), line) for frame, line in frames]
    theirs = [f"\nat {file.name}:{line}" for file, line in places if file.parent != OUR_FOLDER]
    return f"{type(error).__name__}: {error}{''.join(theirs[-1:])}"


class KernelCase:
    """The `k` of a kernel check. A name may be used again, as in a loop."""

    def __init__(self, arrays: Arrays, dtypes: Sequence[str], poison: int) -> None:
        self._arrays, self._dtypes, self._poison = arrays, dtypes, poison
        self._dtype = ""
        self._tensors: list[Tensor] = []

    @property
    def dtype(self) -> str:
        """The name of this case's type."""
        self._dtype = self._dtype or self.choice("dtype", self._dtypes)
        return self._dtype

    def extent(self, name: str, min: int = 1, max: int | None = None, multiple_of: int = 1) -> int:
        """Often at the edge of a tile, and at times past 65,535."""
        return int(ask("extent", name, *integers(min), max and integers(max)[0], multiple_of))

    def extents(self, names: str) -> list[int]:
        """One for each word of `names`."""
        return list(ask("extents", names.replace(",", " ").split()))

    def integer(self, name: str, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return int(ask("integer", name, *integers(low, high)))

    def choice(self, name: str, values: Iterable[T]) -> T:
        """A failure shrinks toward the first."""
        listed = list(values)
        return listed[int(ask("choice", name, [label_of(value) for value in listed]))]

    def lengths(self, name: str, count: int, min: int = 0, max: int | None = None) -> list[int]:
        """For a ragged batch: empty, equal and very unequal members."""
        return list(ask("lengths", name, *integers(count, min), max and integers(max)[0]))

    def input(self, name: str, dims: Sequence[int], dtype: str = "", **keywords: Any) -> Tensor:
        """Distinct cells, which the kernel must leave alone."""
        return self._draw("input", name, dims, dtype or self.dtype, keywords)

    def inout(self, name: str, dims: Sequence[int], dtype: str = "", **keywords: Any) -> Tensor:
        """Distinct cells, which the kernel changes as the body changes the model."""
        return self._draw("inout", name, dims, dtype or self.dtype, keywords)

    def output(self, name: str, dims: Sequence[int], dtype: str = "", **keywords: Any) -> Tensor:
        """Poison. The body assigns to the model whatever the kernel must write."""
        return self._draw("output", name, dims, dtype or self.dtype, keywords)

    def indices(
        self,
        name: str,
        dims: Sequence[int],
        into: Tensor | None = None,
        axes: Sequence[int] = (0,),
        *,
        below: int | None = None,
        distinct: bool = False,
        skip: int | None = None,
        negative: bool = False,
        dtypes: Sequence[str] = INDEX_TYPES,
        dtype: str = "",
        **keywords: Any,
    ) -> Tensor:
        """Positions along `axes` of `into`, taken as one. Or integers from 0 that are `below`."""
        dtype = dtype or self.choice(f"{name}.dtype", dtypes)
        where = [into and into._number, integers(*axes), below and integers(below)[0]]
        return self._draw(
            "indices", name, dims, dtype, keywords, *where, bool(distinct), skip, bool(negative)
        )

    def table(
        self,
        name: str,
        values: Any,
        dtypes: Sequence[str] = INDEX_TYPES,
        dtype: str = "",
        **keywords: Any,
    ) -> Tensor:
        """Integers that the body has worked out, such as offsets."""
        entries = np.asarray(values)
        if entries.size and entries.dtype.kind not in "biu":
            raise TypeError(f"the values of {name} are {entries.dtype}, and not integers")
        dtype = dtype or self.choice(f"{name}.dtype", dtypes)
        listed = entries.astype(np.int64).ravel().tolist()
        return self._draw("table", name, entries.shape, dtype, keywords, listed)

    def call(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Calls the kernel, with the `data` of each drawn tensor. An exception is a refusal."""
        args, kwargs = as_data(args), {name: as_data(value) for name, value in kwargs.items()}
        ask("calling")
        try:
            with self._arrays.calling(self._poison):
                return function(*args, **kwargs)
        except Exception as error:
            if skips := [cause for cause in causes_of(error) if isinstance(cause, Unsupported)]:
                raise RunIsOver("skipped", f"unsupported: {skips[0]}") from None
            if is_blunder(error):
                raise RunIsOver("blundered", f"it threw {in_words(error)}") from None
            raise RunIsOver("refused", in_words(error)) from None

    def expect(self, result: Any, model: Any) -> None:
        """Judges an array that the kernel made: its shape, and the width and bits of its cells."""
        wanted = np.array(model.model if isinstance(model, Tensor) else model, order="C")
        if wanted.dtype.hasobject or wanted.itemsize not in PLAIN_TYPES:
            raise TypeError(f"a model cannot hold {wanted.dtype}")
        got = self._arrays.on_host(as_data(result))
        if got is None:
            raise RunIsOver("no array", f"the result is a {type(result).__name__}, not an array")
        width = wanted.itemsize
        has_our_type = self._dtype and len(ask("bits", self._dtype, "0", "0")) == width
        dtype = self._dtype if has_our_type else PLAIN_TYPES[width]
        if wanted.dtype.kind == "i":
            dtype = f"i{8 * width}"
        ask("expect", view_of(got), view_of(wanted), dtype)

    def bits(self, number: float, dtype: str = "") -> Any:
        """What a model holds for `number`, in this case's type or in `dtype`."""
        exact = str(int(number)) if isinstance(number, int | np.integer) else float(number).hex()
        cell = bytes(ask("bits", dtype or self.dtype, exact, str(number)))
        return np.frombuffer(cell, code_for_bits(len(cell)))[0]

    def assume(self, condition: object) -> None:
        """Draws another case, unless `condition` holds."""
        if not condition:
            raise RunIsOver("unsuitable", "k.assume does not hold")

    def _draw(
        self,
        role: str,
        name: str,
        dims: Sequence[int],
        dtype: str,
        keywords: dict[str, Any],
        *rest: object,
    ) -> Tensor:
        shape, number = integers(*dims), len(self._tensors)
        buffer = Buffer(*ask(role, name, shape, dtype, preconditions(**keywords), *rest))
        code = "<i8" if rest else code_for_bits(buffer.width)
        model = array_at(buffer.model_address, shape, code).copy()
        tensor = Tensor(buffer.name, number, self._arrays.data(buffer, dtype, number), model)
        self._tensors.append(tensor)
        return tensor

    def _hand_in_models(self) -> None:
        for tensor in self._tensors:
            if tensor.model.shape != tensor._shape:
                raise ValueError(f"the model of {tensor.name} has changed its shape")
        ask("models", [view_of(tensor.model)[0] for tensor in self._tensors])


def integers(*numbers: Any) -> list[int]:
    listed = [operator.index(number) for number in numbers]
    for number in listed:
        if not -(2**63) <= number < 2**63:
            raise OverflowError(f"{number} does not fit a signed integer of 64 bits")
    return listed
