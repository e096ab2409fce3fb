"""An ACTOR span as a record, from the spans inside it."""

import re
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


# A span inside an actor's: start and end in the actor's text, and label.
Part = tuple[int, int, str]

_CALLED = re.compile(
    r"\b(?:dict\w+|cognom\w+|agnom\w+|alias|dicitur|vocat\w+|di[ctsz]+e?|dich[oa]|llamad[oa])\b",
    re.IGNORECASE,
)
# After one of these, the phrase speaks of the actor again and no longer of a relative.
_BACK_TO_ACTOR = re.compile(
    r",|\b(?:e[ij]us|s[uv]\w{0,4}|me[uoai]\w*|nostr\w+|(?:et?|y)(?! de))\b", re.IGNORECASE
)


class _Item(NamedTuple):
    """An outermost part, with the text before it. A relative's ACTOR is reduced to its name."""

    label: str
    words: str
    gap: str


def _items(text: str, parts: Sequence[Part]) -> list[_Item]:
    items: list[_Item] = []
    reached = 0
    for start, end, label in parts:
        if start >= reached:
            words = "" if label == "ACTOR" else text[start:end]
            items.append(_Item(label, words, text[reached:start]))
            reached = end
        elif label == "PER" and not items[-1].words:
            items[-1] = items[-1]._replace(words=text[start:end])
    return items


def _own_name(items: list[_Item], labels: list[str]) -> int | None:
    """Which item is the actor's name: the first, but the second in `filia Berneri, Adelada`."""
    if "PER" not in labels:
        return None
    first = labels.index("PER")
    if labels[first - 1 : first + 2] == ["REL", "PER", "PER"]:
        gap = items[first + 1].gap
        return first + (("," in gap or "nomine" in gap) and not _CALLED.search(gap))
    return first


def _is_byname(items: list[_Item], index: int) -> bool:
    if not 0 < index < len(items) or items[index].label != "PER" or items[index - 1].label != "PER":
        return False
    return bool(_CALLED.search(items[index].gap))


def _kin(items: list[_Item], own: int | None) -> list[Kin]:
    kin: list[Kin] = []
    waiting = None
    for index, (label, words, _) in enumerate(items):
        if label == "REL":
            kin.append({"relation": words, "name": waiting})
            waiting = None
        elif label in ("PER", "ACTOR") and words and index != own and not _is_byname(items, index):
            after = items[index + 1] if index + 1 < len(items) else None
            if kin and kin[-1]["name"] is None:
                kin[-1]["name"] = words
            elif after and after.label == "REL" and after.gap.isspace():
                waiting = words  # Hugonis filius
            elif kin:
                kin.append({"relation": kin[-1]["relation"], "name": words})  # the other parent
    return kin


def _without_relatives(items: list[_Item], own: int | None) -> Iterator[_Item]:
    """Leaves out the titles and places of a relative who has no name: `fijo del rey`."""
    of_relative = False
    for index, item in enumerate(items):
        if item.label in ("REL", "PER", "ACTOR"):
            named = items[index - 1].label in ("PER", "ACTOR") and index - 1 != own
            of_relative = item.label == "REL" and index > (own or 0) and not named
        elif not (of_relative := of_relative and not _BACK_TO_ACTOR.search(item.gap)):
            yield item


def read_actor(text: str, parts: Sequence[Part], role: str | None) -> Actor:
    """`parts` are in reading order, each before those that it holds."""
    items = _items(text, parts)
    labels = [item.label for item in items]
    own, related = _own_name(items, labels), "REL" in labels
    described = list(_without_relatives(items, own)) if related else items
    return {
        "name": None if own is None else items[own].words,
        "byname": items[own + 1].words if own is not None and _is_byname(items, own + 1) else None,
        "titles": [words for label, words, _ in described if label == "TITLE"],
        "places": [words for label, words, _ in described if label in ("LOC", "NAT")],
        "house": next((words for label, words, _ in described if label == "INS"), None),
        "kin": _kin(items, own) if related else [],
        "role": role,
    }
