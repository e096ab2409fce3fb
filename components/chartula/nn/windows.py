"""Overlapping windows over a long sequence."""

from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """Positions `start:end` are read, and answers are kept for `core_start:core_end`."""

    start: int
    core_start: int
    core_end: int
    end: int

    @property
    def core(self) -> slice:
        """The kept positions, counted from the window's start."""
        return slice(self.core_start - self.start, self.core_end - self.start)


def windows(length: int, *, size: int, context: int) -> list[Window]:
    """Cores of at most `size` that tile `length` evenly, each with `context` on both sides."""
    if length <= size + 2 * context:
        return [Window(0, 0, length, length)] if length else []
    count = -(-length // size)
    borders = [index * length // count for index in range(count + 1)]
    return [
        Window(max(start - context, 0), start, end, min(end + context, length))
        for start, end in pairwise(borders)
    ]
