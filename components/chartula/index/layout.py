"""What the order of a charter's zones says about a place in it."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

_OPENING = ("invocatio", "intitulatio", "inscriptio")
_BODY = ("narratio", "dispositio", "sanctio", "corroboratio")
# How many tokens into the body a date can still head it: `notum sit quod anno ...`.
_HEAD = 10


class Stretch(NamedTuple):
    """An entity or a zone, by token offsets."""

    start: int
    end: int
    label: str


class Layout:
    def __init__(self, zones: Iterable[Stretch]) -> None:
        self._zones = sorted(zones)
        self._starts = [zone.start for zone in self._zones]

    def label_at(self, token: int) -> str:
        """Empty where no zone is marked."""
        index = bisect_right(self._starts, token) - 1
        return self._zones[index].label if index >= 0 and token < self._zones[index].end else ""

    def last(self, label: str) -> Stretch | None:
        return next((zone for zone in reversed(self._zones) if zone.label == label), None)

    def is_at_head(self, token: int) -> bool:
        body = next((zone.start for zone in self._zones if zone.label in _BODY), 0)
        return token <= body + _HEAD and self.label_at(token) != "other"

    def is_quoted(self, token: int) -> bool:
        return token in self._quotation

    @cached_property
    def _quotation(self) -> range:
        """From a second opening to the last datatio after which the outer charter goes on."""
        start, end = None, 0
        closed, notified, begun = 0, False, False
        for zone in self._zones:
            opens = zone.label in _OPENING or (notified and zone.label == "publicatio")
            if start is None:
                start = zone.start if begun and opens else None
                notified = notified or zone.label == "publicatio"
                begun = begun or zone.label in _BODY
            elif zone.label in _BODY or (zone.label == "datatio" and zone.start - closed > _HEAD):
                end = closed
            if start is not None and zone.label == "datatio":
                closed = zone.end
        return range(start or 0, end)
