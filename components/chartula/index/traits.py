"""What a mention says of a person: what identifies them, and what rules a namesake out."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache

import regex

from chartula.index import vocabulary
from chartula.index.actors import read_actor
from chartula.index.charters import Name
from chartula.index.houses import House
from chartula.index.names import PARTICLES, given_key, place_key, word_key
from chartula.index.sounds import is_adjective, words

_OFFICES = vocabulary.equivalents(vocabulary.OFFICES, word_key)
_KINSHIP = vocabulary.equivalents(vocabulary.KINSHIP, word_key)
_HONORIFICS = {word_key(word) for word in vocabulary.HONORIFICS.split()}
_CALLED = regex.compile(r"dict(?:us|a|[ioe]|[ua]m)|di[tz]e?|dich[oa]|cognomine|quondam")
_DIOCESE = regex.compile(r"\W*d[iy]oc", regex.I)
# Which of his name a man is: each group is one answer.
_WHICH = regex.compile(
    r"\b(?:([ij]unior\w*|jeune|joene)|(senior\w*|ainsné|viel)|(II|secund\w+)|(III|ter[ct]i\w+)"
    r"|(IIII|IV|quart\w+)|(quint\w+)|(VI|sext\w+)|(VII|septim\w+)|(VIII|octa[uv]\w+)|(IX|non[iou]s?))\b"
)
_WOMAN = regex.compile(r".+(?<!thom|garci|andre|luc)am?|ie(?:h?ann|anett)e|.+(?:ine|ette)")
_MAN = regex.compile(r".+(?:us|um|o|[ai]n)")
_NOBODY = read_actor("", [], None)
_ABBREVIATION = regex.compile(r".*[^aeiousm]")


@dataclass(slots=True)
class Traits:
    given: str  # the normalised given name
    abbreviated: bool
    offices: set[str] = field(default_factory=set)
    # A shared mark is a reason to join two mentions: a by-name, an office, a relative.
    marks: set[Hashable] = field(default_factory=set)
    # Different answers to the same question keep them apart: whose son, of which place.
    facts: dict[Hashable, set[Hashable]] = field(default_factory=dict)

    def note(self, question: Hashable, answer: Hashable) -> None:
        self.facts.setdefault(question, set()).add(answer)

    def note_byname(self, kind: str, key: str) -> None:
        self.note(kind, key)
        self.note("byname", key)  # Hugues Aubriot is not Hugues de Crusi
        self.marks.add(("byname", key))


def office(title: str) -> str:
    key = word_key(title)
    return _OFFICES.get(key, key)


_STATUSES = {office(word) for word in vocabulary.STATUSES.split()}


def is_honorific(title: str) -> bool:
    return word_key(title) in _HONORIFICS


@cache
def split_name(text: str) -> tuple[str, str]:
    """The given name and what follows it, normalised. Editors may mark a dominus with the name."""
    parts = words(text) or (text,)
    if len(parts) > 1 and len(parts[0]) > 2 and is_honorific(parts[0]):
        parts = parts[1:]
    return parts[0], " ".join(parts[1:])


def _is_origin(name: Name, place: Name) -> bool:
    """Hugo de Ponte and Hugo miles de Ponte, but not Hugo abbas de Ponte or civis Parisiensis."""
    between = words(name.charter.text[name.end : place.start])
    return name.start < place.start and (
        not between
        or (
            not is_adjective(place.text)
            and all(
                word in PARTICLES
                or office(word) in ("miles", "armiger")
                or is_honorific(word)
                or _CALLED.fullmatch(word)
                for word in between
            )
        )
    )


def _places(name: Name, following: Name | None) -> Iterator[Name]:
    yield from (c for c in name.children if c.kind == "place" and not _DIOCESE.match(c.after(8)))
    # Editions that mark persons and places alone have no ACTOR to bind the two.
    if not name.actor and not name.parent and following and following.kind == "place":
        between = name.charter.text[name.end : following.start]
        if len(between) < 12 and "," not in between and words(between)[:1] in (("de",), ("d",)):
            yield following


def read_traits(
    name: Name, following: Name | None, places: dict[Name, str], houses: dict[Name, House]
) -> Traits:
    """`following` is the charter's next name."""
    text = name.charter.text
    inner = [child.start for child in name.children if name.start < child.start < name.end]
    given, surname = split_name(text[name.start : min(inner, default=name.end)])
    stop = not surname and name.after(1) == "." and _ABBREVIATION.fullmatch(given)
    traits = Traits(given, abbreviated=len(given) < 3 or bool(stop))
    actor = name.actor or _NOBODY
    for byname in (surname, actor["byname"]):
        if byname and not PARTICLES.issuperset(words(byname)):
            traits.note_byname("surname", place_key(byname))
    if _WOMAN.fullmatch(given) or _MAN.fullmatch(given):
        traits.note("woman", bool(_WOMAN.fullmatch(given)))
    if number := _WHICH.search(text, name.end, name.phrase[1]):
        traits.note("which", number.lastindex)
    if name.parent or any(child.label == "PER" for child in name.children):
        traits.note(("who in", (name.parent or name).id), name.id)  # no one is his own father
    for kin in actor["kin"]:
        if kin["name"]:
            relation = _KINSHIP.get(word_key(kin["relation"]), word_key(kin["relation"]))
            relative = given_key(split_name(kin["name"])[0])
            traits.marks.add((relation, relative))
            if relation == "filius":
                traits.note("parent", relative)

    traits.offices = {office(t) for t in actor["titles"] if not is_honorific(t)}
    if surname.endswith("z"):  # a town has many a Pero Pérez, each with his trade
        for trade in traits.offices:
            traits.note("trade", trade)
    posts = traits.offices - _STATUSES
    origins, seats = [], []
    for place in (place for place in _places(name, following) if place in places):
        if _is_origin(name, place) and not (posts and is_adjective(place.text)):
            origins.append(places[place])
            traits.note_byname("origin", places[place])
        elif posts:
            seats.append(places[place])
        else:
            traits.note("home", places[place])
    for house in (houses[child] for child in name.children if child in houses):
        if house.body not in ("order", "see"):
            seats += filter(None, (house.patron, house.place))
            if house.patron and house.place:
                traits.note(("place of", house.patron), house.place)
                traits.note(("patron at", house.place), house.patron)
    traits.marks.update((post, seat) for post in posts for seat in seats or origins)
    # These need no seat, but their names recur too often to go without a year.
    if name.charter.year is not None:
        traits.marks.update(posts & {"papa", "imperator"})
    return traits
