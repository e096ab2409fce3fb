"""Adds to a tagged charter what its spans mean: numbers, sums, dates and actors."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from chartula.charter import ENTITIES_KEY, ZONES_KEY
from chartula.index.actors import ROLES, Actor, read_actor
from chartula.index.issued import find_issued
from chartula.index.layout import Layout, Stretch
from chartula.index.rules.dates import read_date
from chartula.index.rules.money import read_money
from chartula.index.rules.numbers import read_number

_READERS: dict[str, Callable[[str], Any]] = {
    "NUM": read_number,
    "MON": read_money,
    "DAT": lambda text: (reading := read_date(text)) and reading.value,
}
# An actor inside one of these is a relative, a neighbour or the reigning king, and has no role.
_ASIDES = ("ACTOR", "PROP", "TIM")

# Start, minus the end, not an ACTOR, place in the group, label, span: sorts outer spans first.
_Entry = tuple[int, int, bool, int, str, Span]


def _inside(entries: list[_Entry], index: int) -> Iterator[_Entry]:
    end = -entries[index][1]
    for following in range(index + 1, len(entries)):
        if entries[following][0] >= end:
            return
        if -entries[following][1] <= end:
            yield entries[following]


def _actor(entries: list[_Entry], index: int, role: str | None) -> Actor:
    span = entries[index][5]
    offset = span.start_char
    parts = [
        (inner.start_char - offset, inner.end_char - offset, label)
        for _, _, _, _, label, inner in _inside(entries, index)
    ]
    return read_actor(span.text, parts, role)


def _extras(group: SpanGroup, overwrite: bool) -> list[dict[str, Any]]:
    if "extras" not in group.attrs:
        return [{} for _ in range(len(group))]
    stale = ("value", "actor") if overwrite else ()
    return [
        {key: value for key, value in (extra or {}).items() if key not in stale}
        for extra in group.attrs["extras"]
    ]


def add_values(doc: Doc, *, overwrite: bool = False) -> Doc:
    """Puts `"value"` and `"actor"` among the entities' extras, and `"issued"` in `user_data`.

    What the Doc has of these already may be a user's correction, and is kept unless `overwrite`.
    """
    # Only the spans' own words are fetched: `doc.text` would cost more than all the rules.
    words = cache(lambda start, end: doc[start:end].text if start < end else "")
    layout = Layout(Stretch(z.start, z.end, z.label_) for z in doc.spans.get(ZONES_KEY, ()))
    group = doc.spans.get(ENTITIES_KEY, ())
    entries = sorted(
        (span.start, -span.end, (label := span.label_) != "ACTOR", place, label, span)
        for place, span in enumerate(group)
    )
    extras = _extras(group, overwrite) if entries else []
    timed: dict[str, list[Stretch]] = {"DAT": [], "TIM": []}
    aside_end = 0
    for index, (start, minus_end, _, place, label, _) in enumerate(entries):
        if label in _READERS:
            if (value := _READERS[label](words(start, -minus_end))) is not None:
                extras[place].setdefault("value", value)
        elif label == "ACTOR":
            role = ROLES.get(layout.label_at(start)) if start >= aside_end else None
            extras[place].setdefault("actor", _actor(entries, index, role))
        if label in _ASIDES:
            aside_end = max(aside_end, -minus_end)
        if label in timed:
            timed[label].append(Stretch(start, -minus_end, label))
    if entries:
        group.attrs["extras"] = extras
    if overwrite or doc.user_data.get("issued") is None:
        doc.user_data.pop("year_in_doubt", None)
        issued = find_issued(timed["DAT"], timed["TIM"], layout, words)
        doc.user_data["issued"] = issued and issued.iso
        if issued and issued.year_in_doubt:
            doc.user_data["year_in_doubt"] = True
    return doc
