"""Spans as tags hold them, and how ours give way to an editor's."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import regex
from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY, ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats.markup.dialect import Kind
from chartula.formats.markup.wording import Wording
from chartula.formats.options import ReadOptions

Charter = TypeVar("Charter")

# Labels that an editor would not tell apart: a tag of either doubles a tag of the other.
_FAMILIES = {"NAT": "LOC", "TIM": "DAT"}
_UNCOVERED = regex.compile(b"\0+")
_WORDS = regex.compile(r"\w(?:.*\S)?", regex.DOTALL)


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float | None = None
    extra: Mapping[str, Any] | None = None
    ours: bool = True  # whether it is written as made by a machine


def outer_first(span: Span) -> tuple[int, int, bool]:
    return span.start, -span.end, not span.kind.is_zone


def in_wording(found: Iterable[Span], wording: Wording) -> list[Span]:
    """Spans of the raw text as spans of the wording, without those that hold none of it."""
    spans = (Span._make(wording.from_raw(span.start, span.end) + span[2:]) for span in found)
    return [span for span in spans if span.start < span.end]


def to_doc(
    text: str, id: str, meta: Mapping[str, Any], spans: Iterable[Span], options: ReadOptions
) -> Doc:
    """A charter without any entity, or without any zone, counts as not annotated with them."""
    entities: dict[tuple[int, int, str], Mention] = {}
    zones: dict[tuple[int, int, str], Mention] = {}
    for start, end, (label, is_zone, is_vague), score, extra, _ in sorted(spans, key=outer_first):
        if label and not is_vague:
            group = zones if is_zone else entities
            group.setdefault((start, end, label), Mention(start, end, label, score, extra))
    return options.make_doc(
        text,
        id=id,
        meta=meta,
        spans=entities.values() or None,
        zones=zones.values() or None,
    )


def from_doc(doc: Doc, wording: Wording) -> list[Span]:
    """The Doc's zones and entities, without the blanks at their edges."""
    spans = []
    for key in ZONES_KEY, ENTITIES_KEY:
        kinds: dict[str, Kind] = {}
        for start, end, label, score, _ in mentions(doc, key):
            kind = kinds.get(label) or kinds.setdefault(label, Kind(label, key == ZONES_KEY))
            start, end = wording.trim(start, end)
            if start < end:
                spans.append(Span(start, end, kind, score))
    return spans


def paired(
    charters: Iterable[tuple[Charter, Wording]], docs: Iterable[Doc]
) -> Iterator[tuple[Charter, list[Span]]]:
    """Each charter with the spans of its Doc, which must be the Doc of that very text."""
    remaining = iter(docs)
    for number, (charter, wording) in enumerate(charters, 1):
        doc = next(remaining, None)
        if doc is None or not _is_of(doc, wording.text):
            raise InputError(
                f"charter {number} has no Doc of its text: give one for each, in order"
            )
        yield charter, from_doc(doc, wording)
    if next(remaining, None) is not None:
        raise InputError("there are more Docs than charters: give one for each, in order")


def _is_of(doc: Doc, text: str) -> bool:
    """By its length and a sample of its tokens, as `doc.text` takes as long as reading the file."""
    if not doc:
        return not text
    sample = (doc[index] for index in range(0, len(doc), len(doc) // 16 + 1))
    ends_alike = text[doc[-1].idx :] == doc[-1].text_with_ws
    return ends_alike and all(text.startswith(token.text, token.idx) for token in sample)


def give_way(ours: list[Span], editors: list[Span], text: str) -> tuple[list[Span], int]:
    """Our spans that neither double nor contradict the editor's, and the number that contradict.

    An entity goes if the editor tagged the same words, or any of them with the same label.
    A zone keeps the words that are in no zone of the editor's.
    """
    if not editors:
        return ours, 0
    covered: dict[str | None, bytearray] = defaultdict(lambda: bytearray(len(text)))
    for start, end, kind, *_ in editors:
        covered[_family(kind)][start:end] = b"\1" * (end - start)
    same = {span[:3] for span in editors}
    extents = {span[:2] for span in editors if not span.kind.is_zone}
    kept, overruled = [], 0
    for span in ours:
        start, end, kind = span[:3]
        if span[:3] in same:
            continue
        mask = covered[_family(kind)]
        overlaps = mask.find(1, start, end) >= 0
        if kind.is_zone and overlaps:
            overruled += 1
            for free in _UNCOVERED.finditer(mask, start, end):
                if words := _WORDS.search(text, *free.span()):
                    kept.append(span._replace(start=words.start(), end=words.end()))
        elif not kind.is_zone and (
            overlaps
            or (start, end) in extents
            # Many editors put a person's titles inside the name.
            or (kind.label == "ACTOR" and covered["PER"].find(0, start, end) < 0)
        ):
            overruled += 1
        else:
            kept.append(span)
    return kept, overruled


def _family(kind: Kind) -> str | None:
    return None if kind.is_zone else _FAMILIES.get(kind.label, kind.label)


def report_overruled(source: Path, count: int) -> None:
    if count:
        logging.getLogger("chartula").warning(
            "%s: spans that gave way to a different tag of the editor's: %d", source, count
        )
