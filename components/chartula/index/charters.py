"""What the index keeps of a charter: its names, each with the spans around and inside it."""

from __future__ import annotations

import hashlib
import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

import regex
from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.index.actors import ROLES, Actor
from chartula.index.sounds import tidy
from chartula.index.values import add_values

KINDS = {"PER": "person", "LOC": "place", "NAT": "place", "INS": "house"}
_YEAR = regex.compile(r"\d{3,4}")
_DIGITS = regex.compile(r"(\d+)")
_ID_CONTEXT = 16
_ACTOR_KEYS = Actor.__required_keys__


def digest(*parts: object, size: int = 3) -> str:
    text = "\0".join(map(str, parts))
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()


@dataclass(slots=True, eq=False)
class Name:
    """One mention of a person, place or house."""

    id: str
    charter: Charter = field(repr=False)
    position: int  # among the charter's spans
    start: int
    end: int
    label: str
    text: str
    form: str  # the text without editorial marks
    zone: str
    phrase: tuple[int, int]  # the ACTOR that it heads, or the name itself
    actor: Actor | None = None
    parent: Name | None = None  # the name whose phrase holds this one
    children: tuple[Name, ...] = ()

    @property
    def kind(self) -> str:
        return KINDS[self.label]

    @property
    def role(self) -> str | None:
        if self.actor:
            return self.actor["role"]
        return ROLES.get(self.zone) if self.label == "PER" and not self.parent else None

    @property
    def is_byname(self) -> bool:
        """The Swevus of Otto dictus Swevus."""
        actor = self.parent.actor if self.parent else None
        return self.label == "PER" and actor is not None and actor["byname"] == self.text

    def before(self, width: int) -> str:
        return self.charter.text[max(0, self.start - width) : self.start]

    def after(self, width: int) -> str:
        return self.charter.text[self.end : self.end + width]


@dataclass(slots=True, eq=False)
class Charter:
    id: str
    text: str
    spans: list[Mention]
    zones: list[Mention]
    issued: str | None
    year: int | None
    year_in_doubt: bool
    names: list[Name] = field(default_factory=list)
    number: int = 0  # in the calendar

    def zone_at(self, offset: int) -> str:
        index = bisect_right(self.zones, offset, key=lambda zone: zone.start) - 1
        return self.zones[index].label if index >= 0 and offset < self.zones[index].end else ""


def with_bynames(names: list[Name]) -> list[Name]:
    return names + [child for name in names for child in name.children if child.is_byname]


def _actor(span: Mention) -> Actor | None:
    actor = (span.extra or {}).get("actor")
    if actor is not None and not (isinstance(actor, dict) and actor.keys() >= _ACTOR_KEYS):
        keys = ", ".join(sorted(_ACTOR_KEYS))
        raise InputError(f'the "actor" at {span.start} needs the keys {keys}: or leave it out')
    return cast("Actor | None", actor)


def _names(charter: Charter) -> Iterator[Name]:
    text, seen = charter.text, Counter[str]()
    actors: list[Mention] = []  # those still open that no name heads yet
    for position, span in enumerate(charter.spans):
        start, end, label = span[:3]
        if label == "ACTOR":
            actors.append(span)
        if label not in KINDS:
            continue
        # Made from the wording, not from offsets, so that an edit elsewhere leaves it alone.
        wording = text[max(0, start - _ID_CONTEXT) : end + _ID_CONTEXT] + text[start:end]
        seen[wording] += 1
        id = "m-" + digest(charter.id, wording, seen[wording], size=6)
        own, zone = text[start:end], charter.zone_at(start)
        name = Name(id, charter, position, start, end, label, own, tidy(own), zone, (start, end))
        if label == "PER":
            if head := next((actor for actor in reversed(actors) if end <= actor.end), None):
                name.phrase = head.start, head.end
                name.actor = _actor(head)
            actors.clear()
        yield name


def _nest(names: list[Name]) -> None:
    holders: list[Name] = []
    for name in sorted(names, key=lambda name: (name.phrase[0], -name.phrase[1])):
        while holders and holders[-1].phrase[1] < name.phrase[1]:
            holders.pop()
        if holders:
            name.parent = holders[-1]
            holders[-1].children += (name,)
        holders.append(name)


def _read(doc: Doc, id: str) -> Charter:
    spans = mentions(doc)
    unread = any(span.label == "ACTOR" and not _actor(span) for span in spans)
    if unread or not doc.user_data.get("issued"):
        spans = mentions(add_values(doc))
    issued = doc.user_data.get("issued")
    issued = str(issued) if issued else None
    year = _YEAR.match(issued or "")
    charter = Charter(
        id=id,
        text=doc.text,
        spans=sorted(spans, key=lambda m: (m.start, -m.end, m.label != "ACTOR")),
        zones=sorted(mentions(doc, ZONES_KEY), key=lambda m: m.start),
        issued=issued,
        year=int(year[0]) if year else None,
        year_in_doubt=bool(doc.user_data.get("year_in_doubt")),
    )
    charter.names = list(_names(charter))
    _nest(charter.names)
    return charter


def _calendar_order(charter: Charter) -> tuple[object, ...]:
    # Numbers count as numbers, so that no. 9 precedes no. 10.
    id = _DIGITS.sub(lambda digits: digits[0].zfill(20), charter.id)
    return charter.year is None, charter.year, charter.issued or "", id, charter.id


def read_charters(docs: Iterable[Doc]) -> list[Charter]:
    """In the calendar's order: by date, then by id, the undated last."""
    charters: dict[str, Charter] = {}
    copies = Counter[str]()
    for count, doc in enumerate(docs, 1):
        given = doc.user_data.get("id")
        id = first = str(count if given in (None, "") else given)
        while id in charters:
            copies[first] += 1
            id = f"{first} ({copies[first] + 1})"
        try:
            charters[id] = _read(doc, id)
        except InputError as error:
            raise InputError(f"{id}: {error}") from error
    if copies:
        logging.getLogger("chartula").warning(
            "%d charters repeat an id, and are told apart as in %r",
            copies.total(),
            f"{next(iter(copies))} (2)",
        )
    ordered = sorted(charters.values(), key=_calendar_order)
    for number, charter in enumerate(ordered, 1):
        charter.number = number
    return ordered
