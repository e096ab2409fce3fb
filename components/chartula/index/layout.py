"""What the order of a charter's zones says about a place in it."""

from bisect import bisect_right
from collections.abc import Iterable

# An entity or a zone: start and end in tokens, and label.
Stretch = tuple[int, int, str]

_OPENING = ("invocatio", "intitulatio", "inscriptio")
_BODY = ("narratio", "dispositio", "sanctio", "corroboratio")
# How many tokens into the body a date can still head it: `notum sit quod anno ...`.
_HEAD = 10


class Layout:
    def __init__(self, zones: Iterable[Stretch]) -> None:
        self._zones = sorted(zones)
        self._starts = [zone[0] for zone in self._zones]

    def label_at(self, token: int) -> str:
        """Empty where no zone is marked."""
        index = bisect_right(self._starts, token) - 1
        return self._zones[index][2] if index >= 0 and token < self._zones[index][1] else ""

    def dating_clauses(self) -> list[Stretch]:
        return [zone for zone in self._zones if zone[2] == "datatio"]

    def is_last(self, token: int) -> bool:
        """Whether no zone begins after it."""
        return bisect_right(self._starts, token) == len(self._starts)

    def is_at_head(self, token: int) -> bool:
        body = next((start for start, _, label in self._zones if label in _BODY), 0)
        return token <= body + _HEAD and self.label_at(token) != "other"

    def _second_opening(self) -> int:
        """The index of the first zone that opens a charter after the body has begun."""
        seen: set[str] = set()
        for index, (_, _, label) in enumerate(self._zones):
            opens = label in _OPENING or (label == "publicatio" and label in seen)
            if opens and not seen.isdisjoint(_BODY):
                return index
            seen.add(label)
        return len(self._zones)

    def quotation(self) -> range:
        """From a second opening to the last datatio after which the outer charter goes on."""
        zones = self._zones[self._second_opening() :]
        quoted_end = closed = 0
        for start, end, label in zones:
            if label in _BODY or (label == "datatio" and start - closed > _HEAD):
                quoted_end = closed
            if label == "datatio":
                closed = end
        return range(zones[0][0] if zones else 0, quoted_end)
