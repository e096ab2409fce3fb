"""The register as three tables."""

from collections.abc import Iterator
from pathlib import Path

from chartula.formats.csv import write_rows
from chartula.formats.table import Cell
from chartula.index.register import Register

Rows = Iterator[tuple[Cell, ...]]
_CONTEXT = 40


def _mentions(register: Register) -> Rows:
    yield (
        *("charter", "start", "end", "label", "entry", "heading", "text"),
        *("before", "after", "issued", "role", "mention"),
    )
    for charter in (regest.charter for regest in register.calendar):
        for name in (name for name in charter.names if name in register.names):
            entry = register.entry_of.get(name)
            yield (
                *(charter.id, name.start, name.end, name.label),
                *((entry.id, entry.heading) if entry else ("", "")),
                name.text,
                " ".join(name.before(_CONTEXT).split()),
                " ".join(name.after(_CONTEXT).split()),
                *(charter.issued or "", name.role or "", name.id),
            )


def _entries(register: Register) -> Rows:
    yield (
        *("entry", "kind", "heading", "description", "forms"),
        *("mentions", "charters", "first_year", "last_year"),
    )
    for entry in register.entries:
        yield (
            *(entry.id, entry.kind, entry.heading, entry.description, "; ".join(entry.forms)),
            *(len(entry.names), len(entry.charters), *(entry.years or ("", ""))),
        )


def _calendar(register: Register) -> Rows:
    yield (
        *("number", "charter", "issued", "year_in_doubt", "place"),
        *("issuer", "recipient", "transaction"),
    )
    for charter, issuers, recipients, transaction, place in register.calendar:
        yield (
            *(charter.number, charter.id, charter.issued or "", "yes" * charter.year_in_doubt),
            register.entry_of[place].heading if place else "",
            *(register.titles(issuers), register.titles(recipients), transaction),
        )


TABLES = {"mentions.csv": _mentions, "entries.csv": _entries, "calendar.csv": _calendar}


def write_tables(register: Register, folder: Path) -> None:
    for file, make_rows in TABLES.items():
        rows = make_rows(register)
        write_rows(list(map(str, next(rows))), rows, folder / file)
