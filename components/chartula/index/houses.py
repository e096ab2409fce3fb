"""Groups churches, monasteries and other bodies by their kind, patron and place."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from chartula.index import vocabulary
from chartula.index.charters import Name
from chartula.index.names import PARTICLES, given_key, is_saint, place_key, word_key
from chartula.index.sounds import tidy, words

_BODIES = vocabulary.equivalents(vocabulary.BODIES, word_key)
_EPITHETS = {word_key(word) for word in vocabulary.EPITHETS.split()}
# Charters call one and the same house ecclesia, monasterium and conventus.
_HOUSE = ("", "church", "monastery", "community")


class House(NamedTuple):
    body: str  # "house", "chapter", "order"…
    patron: str  # the dedication, or any other words of the name
    place: str


def body_of(word: str) -> str | None:
    return _BODIES.get(word_key(word))


def is_naming(word: str) -> bool:
    """Whether a normalised word helps to tell one house from another."""
    return not (word in PARTICLES or is_saint(word) or word_key(word) in _EPITHETS or body_of(word))


@cache
def _read(wording: str) -> tuple[list[str], tuple[str, ...], bool]:
    """The kinds of body and the patron in words that name no place; whether they are a name."""
    parts = words(wording.replace("Nostre Dame", "Sainte Marie").replace("Notre Dame", "S Marie"))
    bodies = [body for word in parts if (body := body_of(word))]
    patron = tuple(filter(is_naming, parts))
    capital = any(
        word[0].isupper() and any(map(is_naming, words(word))) for word in tidy(wording).split()
    )
    named = capital or any(map(is_saint, parts)) or bool({"order", "see"} & set(bodies))
    return bodies, patron, named


def seat(name: Name) -> Name | None:
    """The first place inside a house's name."""
    inner = (child if child.kind == "place" else seat(child) for child in name.children)
    return next(filter(None, inner), None)


def _without(name: Name, place: Name | None) -> str:
    text = name.charter.text
    return f"{text[name.start : place.start]} {text[place.end : name.end]}" if place else name.text


def _only(houses: Iterable[House], otherwise: House) -> House:
    distinct = set(houses)
    return distinct.pop() if len(distinct) == 1 else otherwise


def house_keys(names: Iterable[Name], places: dict[Name, str]) -> dict[Name, House]:
    """One key for the mentions of a house. A bare noun (dicti monasterii) is left out."""
    keys: dict[Name, House] = {}
    monasteries: list[Name] = []
    known = set(places.values())
    for name in (name for name in names if name.kind == "house"):
        place = seat(name)
        bodies, rest, named = _read(_without(name, place))
        where = places.get(place, "") if place else ""
        # Monasterium de Salem is at Salem, though the place be left untagged here.
        is_placed = len(rest) == 1 and not any(map(is_saint, words(name.text)))
        if not where and is_placed and bodies and named and place_key(rest[0]) in known:
            where, rest = place_key(rest[0]), ()
        if where or (rest and named):
            first = bodies[0] if bodies else ""
            patron = " ".join(sorted(set(map(given_key, rest))))
            keys[name] = House("house" if first in _HOUSE else first, patron, where)
            if "monastery" in bodies:
                monasteries.append(name)

    # Where a place has one monastery, and its patron is not always named, ecclesia and
    # monasterium of that place are both that house.
    placed, dedicated = defaultdict(set), defaultdict(set)
    for house in (keys[name] for name in monasteries if keys[name].patron):
        dedicated[house._replace(patron="")].add(house)
    undedicated = {keys[name] for name in monasteries} & dedicated.keys()
    keys = {n: _only(dedicated[h], h) if h in undedicated else h for n, h in keys.items()}
    # Sancti Martini is the St Martin's that the same charter has placed.
    for name, house in keys.items():
        if house.place and house.patron:
            placed[name.charter, house._replace(place="")].add(house)
    return {name: _only(placed.get((name.charter, h), ()), h) for name, h in keys.items()}
