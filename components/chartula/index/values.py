"""Adds to a tagged charter what its spans mean: numbers, sums, dates and actors."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from chartula.charter import ENTITIES_KEY, ZONES_KEY
from chartula.index.actors import ROLES, Actor, read_actor
from chartula.index.datings import Dating, Words, read_datings, untagged
from chartula.index.issued import find_issued
from chartula.index.layout import Layout, Stretch
from chartula.index.rules.dates import DateValue, Reading, read_date
from chartula.index.rules.money import read_money
from chartula.index.rules.numbers import read_number

_READERS: dict[str, Callable[[str], Any]] = {"NUM": read_number, "MON": read_money}
# An actor inside one of these is a relative, a neighbour or the reigning king, and has no role.
_ASIDES = ("ACTOR", "PROP", "TIM")
# These may hold a date, or be a stray part of one, and so do not show where it ends.
_NO_BOUND = ("LEG", "PROP", "NUM")

# Start, minus the end, not an ACTOR, place in the group, label, span: sorts outer spans first.
_Entry = tuple[int, int, bool, int, str, Span]


def _words(doc: Doc, start: int, end: int) -> str:
    # Only these words are fetched: `doc.text` would cost as much as all the rules.
    return doc[start].text if end == start + 1 else doc[start:end].text if start < end else ""


def _actor(entries: list[_Entry], index: int, role: str | None) -> Actor:
    span = entries[index][5]
    offset, end = span.start_char, span.end
    parts = []
    for following in range(index + 1, len(entries)):
        start, minus_end, _, _, label, inner = entries[following]
        if start >= end:
            break
        if -minus_end <= end:
            parts.append((inner.start_char - offset, inner.end_char - offset, label))
    return read_actor(span.text, parts, role)


def _date(start: int, end: int, whole: Dating, words: Words) -> DateValue | None:
    """A span's own value, unless the tagger cut it off in the middle of its year."""
    own = whole.reading if (start, end) == whole[:2] else read_date(words(start, end))
    reading = whole.reading if own and own.year and own.year != whole.year else own
    return reading.value if reading else None


def _extras(group: SpanGroup, overwrite: bool) -> list[dict[str, Any]]:
    if "extras" not in group.attrs:
        return [{} for _ in range(len(group))]
    stale = ("value", "actor") if overwrite else ()
    return [
        {key: value for key, value in (extra or {}).items() if key not in stale}
        for extra in group.attrs["extras"]
    ]


def _entries(group: SpanGroup) -> list[_Entry]:
    entries = [
        (span.start, -span.end, (label := span.label_) != "ACTOR", place, label, span)
        for place, span in enumerate(group)
    ]
    return sorted(entries)


def _fill(
    extras: list[dict[str, Any]],
    entries: list[_Entry],
    dates: list[Dating],
    layout: Layout,
    words: Words,
) -> None:
    aside_end = current = 0
    for index, (start, minus_end, _, place, label, _) in enumerate(entries):
        value = None
        if label in _READERS:
            value = _READERS[label](words(start, -minus_end))
        elif label == "DAT":
            while dates[current].end < -minus_end:
                current += 1
            value = _date(start, -minus_end, dates[current], words)
        elif label in _ASIDES:
            if label == "ACTOR" and "actor" not in extras[place]:
                role = ROLES.get(layout.label_at(start)) if start >= aside_end else None
                extras[place]["actor"] = _actor(entries, index, role)
            aside_end = max(aside_end, -minus_end)
        if value is not None:
            extras[place].setdefault("value", value)


def _issued(
    bounds: list[Stretch], dates: list[Dating], layout: Layout, words: Words, length: int
) -> Reading | None:
    issued = find_issued(dates, layout, words)
    if not (issued and issued.day) and (missed := untagged(layout.dating_clauses(), dates, words)):
        return find_issued(read_datings(sorted(bounds + missed), words, length), layout, words)
    return issued


def add_values(doc: Doc, *, overwrite: bool = False) -> Doc:
    """Puts `"value"` and `"actor"` among the entities' extras, and `"issued"` in `user_data`.

    What the Doc has of these already may be a user's correction, and is kept unless `overwrite`.
    """
    words = partial(_words, doc)
    layout = Layout((zone.start, zone.end, zone.label_) for zone in doc.spans.get(ZONES_KEY, ()))
    group = doc.spans.get(ENTITIES_KEY)
    entries = _entries(group) if group else []
    bounds = [(entry[0], -entry[1], entry[4]) for entry in entries if entry[4] not in _NO_BOUND]
    dates = read_datings(bounds, words, len(doc))
    if group:
        extras = group.attrs["extras"] = _extras(group, overwrite)
        _fill(extras, entries, dates, layout, words)
    if overwrite or doc.user_data.get("issued") is None:
        issued = _issued(bounds, dates, layout, words, len(doc))
        doc.user_data["issued"] = issued.iso if issued else None
        doc.user_data.pop("year_in_doubt", None)
        if issued and issued.year_in_doubt:
            doc.user_data["year_in_doubt"] = True
    return doc
