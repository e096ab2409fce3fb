"""The user's own table of merges, splits and headings, which overrules the rules."""

import logging
from pathlib import Path
from typing import NamedTuple

import regex

from chartula.errors import InputError
from chartula.formats import csv
from chartula.formats.options import DEFAULTS, ReadOptions
from chartula.index.charters import Name, digest, with_bynames
from chartula.index.grouping import in_order
from chartula.index.ids import ENTRY_ID, History, slug
from chartula.index.sounds import words

COLUMNS = ("move", "form", "to", "heading", "note")
_MENTION_ID = regex.compile(r"m-[0-9a-f]{12}")
_NEW = regex.compile(r"new(?:\s.*)?", regex.S)
_NOWHERE = "none"


class Merge(NamedTuple):
    row: int
    move: str  # an entry or a mention
    form: str  # only the mentions spelt so
    to: str  # an entry, "new", "new" and a label, "none", or nothing
    heading: str


def _fault(merge: Merge) -> str | None:
    if not (ENTRY_ID.fullmatch(merge.move) or _MENTION_ID.fullmatch(merge.move)):
        return f'"move" is {merge.move!r}: give an id from entries.csv or mentions.csv'
    if merge.to not in ("", _NOWHERE) and not (
        ENTRY_ID.fullmatch(merge.to) or _NEW.fullmatch(merge.to)
    ):
        return f'"to" is {merge.to!r}: give an id from entries.csv, "new" or "{_NOWHERE}"'
    if not merge.to and (merge.form or not merge.heading):
        return f'"to" is empty: give an id from entries.csv, "new" or "{_NOWHERE}"'
    return None


def read_merges(path: Path, options: ReadOptions = DEFAULTS) -> list[Merge]:
    """A missing or empty table has no rows."""
    saved = path.stat().st_mtime if path.exists() else 0
    for other in map(path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers", ".tsv", ".txt")):
        if other.exists() and other.stat().st_mtime > saved:
            raise InputError(f"{other} is newer than {path.name}, but not read: save it as CSV")
    merges: list[Merge] = []
    if not path.exists() or not path.stat().st_size:
        return merges
    try:
        for row, cells in csv.read_rows(path, "move", options):
            move, form, to, heading = (" ".join(cells.get(c, "").split()) for c in COLUMNS[:4])
            if move or form or to or heading:
                merges.append(Merge(row, move.lower(), form, to.lower(), heading))
                if fault := _fault(merges[-1]):
                    raise InputError(f"row {row}: {fault}")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return merges


class _Register:
    """Which mention is in which entry, while the rows are applied from top to bottom."""

    def __init__(self, groups: dict[str, list[Name]], history: History) -> None:
        self.history = history
        self.members = {id: set(names) for id, names in groups.items()}
        self.entry_of = {name: id for id, names in groups.items() for name in names}
        self.mentions = {name.id: name for name in self.entry_of}
        self.successors: dict[str, str] = {}
        self.headings: dict[str, str] = {}

    def _names(self, id: str) -> list[Name]:
        if id in self.successors:
            return self._names(self.successors[id])
        if id in self.members:
            return list(self.members[id])
        # A mention, or an entry that the rules have since joined to another.
        return [self.mentions[m] for m in self.history.get(id, [id]) if m in self.mentions]

    def _current(self, id: str) -> str | None:
        while id in self.successors:
            id = self.successors[id]
        if id in self.members:
            return id
        return next((self.entry_of[name] for name in self._names(id)), None)

    def _target(self, merge: Merge, names: list[Name]) -> str | None:
        if _NEW.fullmatch(merge.to):
            label = merge.to.removeprefix("new").strip()
            seed = label or (merge.move, words(merge.form))
            id = f"{names[0].kind}-{slug(label or 'new')}-{digest(seed)}"
        elif merge.to == _NOWHERE:
            id = _NOWHERE
        else:
            return self._current(merge.to or merge.move)
        self.members.setdefault(id, set())
        return self._current(id)

    def apply(self, merge: Merge) -> str | None:
        """Returns what keeps the row from being applied, if anything does."""
        names = in_order(self._names(merge.move))
        if not names:
            return f"these charters have no {merge.move}"
        if merge.form:
            names = [name for name in names if words(name.text) == words(merge.form)]
            if not names:
                return f"{merge.move} has no mention spelt {merge.form!r}"
        target = self._target(merge, names)
        if target is None:
            return f"these charters have no {merge.to}"
        if merge.heading:
            self.headings[target] = merge.heading
        if not merge.to:
            return None
        for name in with_bynames(names):
            source = self.entry_of[name]
            self.members[source].discard(name)
            self.members[target].add(name)
            self.entry_of[name] = target
            if not self.members[source] and _NOWHERE not in (source, target):
                self.successors[source] = target
                if source in self.headings:
                    self.headings.setdefault(target, self.headings[source])
        return None


def apply_merges(
    merges: list[Merge], groups: dict[str, list[Name]], history: History
) -> tuple[dict[str, list[Name]], dict[str, str]]:
    """The mentions under each id after the merges, and the headings that the user gave."""
    if not merges:
        return groups, {}
    register = _Register(groups, history)
    for merge in merges:
        if obstacle := register.apply(merge):
            logging.getLogger("chartula").warning(
                "row %d of the merges is not applied: %s", merge.row, obstacle
            )
    register.members.pop(_NOWHERE, None)
    merged = {id: in_order(names) for id, names in register.members.items() if names}
    return merged, register.headings
