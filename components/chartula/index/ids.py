"""Gives each group of mentions an id that it keeps when charters are added or corrected."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import regex

from chartula.errors import InputError
from chartula.index.charters import Name, digest
from chartula.index.entries import make_entry
from chartula.text.spelling import normalise

# Each id ever given, with the ids of the mentions that the rules last put under it.
History = dict[str, list[str]]

_VERSION = 1
_NOT_SLUG = regex.compile(r"[^a-z0-9]+")
ENTRY_ID = regex.compile(r"(?:person|place|house)-[a-z0-9-]+")


def slug(text: str, length: int = 32) -> str:
    """Safe in a file name, an address and an xml:id."""
    letters = (c if c.isascii() else normalise(c) for c in text.lower()[: length * 2])
    return _NOT_SLUG.sub("-", "".join(letters))[:length].strip("-") or "x"


def read_history(path: Path) -> History:
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        return {
            id: list(stored["entries"][id]) for id in stored["entries"] if ENTRY_ID.fullmatch(id)
        }
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f'{path} is damaged: restore it, or empty it to {{"entries": {{}}}} to number the '
            "entries anew"
        ) from error


def write_history(history: History, path: Path) -> None:
    path.write_text(json.dumps({"version": _VERSION, "entries": history}), "utf-8")


def _inherit(groups: list[list[Name]], history: History) -> dict[str, list[Name]]:
    """An old id goes to the group that now holds most of its mentions."""
    group_of = {name.id: index for index, names in enumerate(groups) for name in names}
    shared = Counter(
        (id, group_of[mention])
        for id, mentions in history.items()
        for mention in mentions
        if mention in group_of
    )
    named: dict[str, list[Name]] = {}
    taken: set[int] = set()
    for (id, index), _ in shared.most_common():
        if id not in named and index not in taken and id.startswith(groups[index][0].kind):
            named[id] = groups[index]
            taken.add(index)
    return named


def give_ids(groups: list[list[Name]], history: History) -> dict[str, list[Name]]:
    named = _inherit(groups, history)
    done = {names[0] for names in named.values()}
    claims = defaultdict(list)
    for names in (names for names in groups if names[0] not in done):
        kind = names[0].kind
        if kind == "person":
            wording = names[0].form
        else:
            entry = make_entry("", kind, names, {})
            wording = entry.heading if kind == "place" else entry.description or entry.heading
        claims[f"{kind}-{slug(wording)}"].append(names)
    for plain, claimants in claims.items():
        for names in claimants:
            is_free = len(claimants) == 1 and names[0].kind != "person" and plain not in named
            id = plain if is_free else f"{plain}-{digest(names[0].id)}"
            while id in named:
                id = f"{plain}-{digest(id)}"
            named[id] = names
    return named


def remember(groups: dict[str, list[Name]], history: History) -> History:
    """Ids that fell out of use stay known, after the others, as merges may name them."""
    current = {id: [name.id for name in names] for id, names in groups.items()}
    return current | {id: mentions for id, mentions in history.items() if id not in current}
