"""The tutorial's library. Its `roll` has a fault."""

from __future__ import annotations

from array import array
from collections.abc import Sequence


class Vectors:
    profile = {"min_rank": 1, "max_rank": 1, "invalid_requests": False}

    def from_values(self, dims: list[int], values: Sequence[int]) -> list[int]:
        return list(values)

    def dims(self, t: list[int]) -> list[int]:
        return [len(t)]

    def values(self, t: list[int]) -> array[int]:
        return array("I", t)

    def flip(self, t: list[int], axis: int) -> list[int]:
        return t[::-1]

    def roll(self, t: list[int], axis: int, shift: int) -> list[int]:
        return t[-shift:] + t[:-shift]
