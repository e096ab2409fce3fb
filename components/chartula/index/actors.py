"""An ACTOR span as a record, from the spans inside it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

ROLES = {
    "intitulatio": "issuer",
    "inscriptio": "addressee",
    "narratio": "party",
    "dispositio": "party",
    "subscriptio": "witness",
}


class Kin(TypedDict):
    """The actor is the `relation` (filius, uxor) of the person `name`, if the span names one."""

    relation: str
    name: str | None


class Actor(TypedDict):
    """Every string is as the charter writes it."""

    name: str | None
    byname: str | None
    titles: list[str]
    places: list[str]
    house: str | None
    kin: list[Kin]
    role: str | None


class Part(NamedTuple):
    """A span inside an actor's, by offsets into the actor's text."""

    start: int
    end: int
    label: str


def _outermost(parts: Sequence[Part]) -> Iterator[Part]:
    end = 0
    for part in parts:
        if part.start >= end:
            end = part.end
            yield part


def read_actor(text: str, parts: Sequence[Part], role: str | None) -> Actor:
    """`parts` are in reading order, each before those that it holds."""
    actor = Actor(name=None, byname=None, titles=[], places=[], house=None, kin=[], role=role)
    for start, end, label in _outermost(parts):
        words = text[start:end]
        if label == "PER" and actor["name"] is None:
            actor["name"] = words
        elif label == "TITLE":
            actor["titles"].append(words)
        elif label in ("LOC", "NAT"):
            actor["places"].append(words)
        elif label == "INS":
            actor["house"] = actor["house"] or words
        elif label == "REL":
            actor["kin"].append(Kin(relation=words, name=None))
        elif label in ("PER", "ACTOR") and actor["kin"]:
            inner = (p for p in parts if p.label == "PER" and start <= p.start < end)
            actor["kin"][-1]["name"] = next((text[p.start : p.end] for p in inner), None)
        elif label == "PER":
            actor["byname"] = words
    return actor
