"""An ACTOR span as a record, from the spans inside it."""

import re
from collections.abc import Sequence
from typing import TypedDict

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


# A span inside an actor's: start and end in the actor's text, and label.
Part = tuple[int, int, str]

_CALLED = re.compile(
    r"\b(?:dict\w+|cognom\w+|agnom\w+|alias|dicitur|vocat\w+|di[ctsz]+e?|dich[oa]|llamad[oa])\b",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(
    r"\b(?:e[ij]us|s[uv][uvoaie]\w*|me[uoai]\w*|nostr\w+|et?|y)\b", re.IGNORECASE
)


def _name_within(text: str, parts: Sequence[Part], start: int, end: int) -> str | None:
    return next((text[s:e] for s, e, label in parts if label == "PER" and start <= s < end), None)


def _own_name(text: str, outer: Sequence[Part]) -> int | None:
    """Which part is the actor's name: the first, but the last in `filia Berneri, Adelada`."""
    names = [index for index, part in enumerate(outer) if part[2] == "PER"]
    if len(names) > 1 and any(part[2] == "REL" for part in outer[: names[0]]):
        later = [index for index in names[1:] if outer[index - 1][2] == "PER"]
        between = text[outer[later[0] - 1][1] : outer[later[0]][0]] if later else ""
        if later and ("," in between or "nomine" in between) and not _CALLED.search(between):
            return later[0]
    return names[0] if names else None


def read_actor(text: str, parts: Sequence[Part], role: str | None) -> Actor:
    """`parts` are in reading order, each before those that it holds."""
    outer: list[Part] = []
    for part in parts:
        if not outer or part[0] >= outer[-1][1]:
            outer.append(part)
    own = _own_name(text, outer)
    name = byname = house = waiting = None
    titles: list[str] = []
    places: list[str] = []
    kin: list[Kin] = []
    previous, previous_end = "", 0
    # After a word of kinship, a title with no comma before it is the relative's: fijo del rey.
    of_relative = False
    for index, (start, end, label) in enumerate(outer):
        words, gap = text[start:end], text[previous_end:start]
        of_relative = of_relative and "," not in gap and not _POSSESSIVE.search(gap)
        if index == own:
            name, of_relative = words, False
        elif label == "REL":
            kin.append({"relation": words, "name": waiting})
            waiting, of_relative = None, waiting is None and name is not None
        elif label == "PER" and previous == "PER" and _CALLED.search(gap):
            byname = words if index - 1 == own else byname
        elif label in ("PER", "ACTOR"):
            relative = words if label == "PER" else _name_within(text, parts, start, end)
            following = outer[index + 1] if index + 1 < len(outer) else None
            if kin and kin[-1]["name"] is None and previous != "PER":
                kin[-1]["name"] = relative
            elif following and following[2] == "REL" and following[0] - end <= 1:
                waiting = relative  # Hugonis filius
            elif kin and previous in ("PER", "ACTOR") and index - 1 != own:
                kin.append({"relation": kin[-1]["relation"], "name": relative})
            elif label == "PER" and index - 1 == own:
                byname = words
            of_relative = False
        elif of_relative:
            pass
        elif label == "TITLE":
            titles.append(words)
        elif label in ("LOC", "NAT"):
            places.append(words)
        elif label == "INS" and house is None:
            house = words
        previous, previous_end = label, end
    return {
        "name": name,
        "byname": byname,
        "titles": titles,
        "places": places,
        "house": house,
        "kin": kin,
        "role": role,
    }
