"""A text with its zones and spans, as the well-nested stream that a view prints."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise

from chartula.charter import Mention


class Event(Enum):
    ZONE = auto()  # a new stretch begins; with the zones that cover it
    OPEN = auto()  # these three come with the span's index
    REOPEN = auto()
    CLOSE = auto()
    TEXT = auto()


def stretches(text: str, zones: Sequence[Mention]) -> dict[int, tuple[str, ...]]:
    """Where each stretch of the text starts, and its zones. Blanks join the stretch before."""
    waiting = sorted(zones, key=lambda zone: (zone.start, -zone.end), reverse=True)
    borders = sorted({0, len(text), *(border for zone in zones for border in zone[:2])})
    covering: list[Mention] = []
    found: dict[int, tuple[str, ...]] = {}
    for start, end in pairwise(borders):
        covering = [zone for zone in covering if zone.end > start]
        while waiting and waiting[-1].start == start:
            covering.append(waiting.pop())
        if not text[start:end].isspace():
            found[start if found else 0] = tuple(zone.label for zone in covering)
    return found or {0: ()}


def events(text: str, spans: Sequence[Mention], zones: Sequence[Mention]) -> Iterator[tuple]:
    """Pairs of an event and its value. The TEXT values add up to the text.

    A span that crosses another, or a zone's border, is closed there and reopened.
    """
    zones_at = stretches(text, zones)
    starting = defaultdict(list)
    for index in sorted(range(len(spans)), key=lambda index: -spans[index].end):
        starting[spans[index].start].append(index)
    ends = {span.end for span in spans}
    stack: list[int] = []
    cursor = 0
    for at in sorted({len(text), *zones_at, *starting, *ends}):
        if cursor < at:
            yield Event.TEXT, text[cursor:at]
        cursor = at
        depth = 0
        while at not in zones_at and depth < len(stack) and spans[stack[depth]].end > at:
            depth += 1
        closed = stack[depth:]
        del stack[depth:]
        for index in reversed(closed):
            yield Event.CLOSE, index
        if at in zones_at:
            yield Event.ZONE, zones_at[at]
        for index in closed:
            if spans[index].end > at:
                stack.append(index)
                yield Event.REOPEN, index
        for index in starting.get(at, ()):
            stack.append(index)
            yield Event.OPEN, index
