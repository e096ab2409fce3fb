"""The folder of an index: what is read back from it, and what is replaced in it."""

import gc
import hashlib
import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats.csv import write_rows
from chartula.formats.options import DEFAULTS
from chartula.index import merges
from chartula.index.charters import read_charters
from chartula.index.ids import read_history, write_history
from chartula.index.register import Register, make_register
from chartula.index.site import write_site
from chartula.index.tables import TABLES, write_tables
from chartula.index.tei import LISTS, write_lists

MERGES, HISTORY, SITE, EDITED = "merges.csv", "ids.json", "site", "edited"
_CHECKSUMS = ".checksums.json"
_FILES = ("index.html", *TABLES, *(file for file, *_ in LISTS.values()))
OWN = (*_FILES, MERGES, HISTORY, SITE, EDITED)


def _checksums(folder: Path) -> dict[str, str]:
    present = (file for file in _FILES if (folder / file).is_file())
    return {file: hashlib.sha256((folder / file).read_bytes()).hexdigest() for file in present}


def _check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, but an index needs a folder")
    if not (folder / HISTORY).exists():
        for path in (folder / name for name in (*_FILES, SITE)):
            if path.exists():
                raise InputError(
                    f"{path} would be replaced, and there is no {HISTORY} to show that it belongs "
                    "to an index: choose another folder, or move it away"
                )


def _set_edits_aside(folder: Path) -> None:
    """Work done in a generated file by mistake is not lost."""
    stored = folder / _CHECKSUMS
    written = json.loads(stored.read_bytes()) if stored.exists() else {}
    for file, checksum in _checksums(folder).items():
        if written.get(file) != checksum:
            copies = (folder / EDITED / f"{number}-{file}" for number in count(1))
            copy = next(path for path in copies if not path.exists())
            copy.parent.mkdir(exist_ok=True)
            (folder / file).rename(copy)
            logging.getLogger("chartula").warning(
                "%s was edited, and is kept as %s; only edits to %s change the index",
                *(file, copy, MERGES),
            )


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Millions of objects live to the end, and searching them for garbage takes a sixth of it."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def write_index(
    docs: Iterable[Doc], folder: Path, *, title: str = "Register", encoding: str = "utf-8"
) -> Register:
    """Makes or renews the index of tagged charters. `encoding` is that of the table of merges."""
    _check(folder)
    table = folder / MERGES
    rows = merges.read_merges(table, replace(DEFAULTS, encoding=encoding))
    history = read_history(folder / HISTORY)
    charters = read_charters(docs)
    if not charters:
        raise InputError("the input holds no charter")
    register = make_register(charters, rows, history)

    folder.mkdir(parents=True, exist_ok=True)
    # Nothing is replaced until everything is written.
    with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        draft = Path(scratch)
        write_tables(register, draft)
        write_lists(register.entries, title, draft)
        write_site(register, title, draft)
        write_history(register.history, draft / HISTORY)
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)))
        _set_edits_aside(folder)
        for file in (HISTORY, *_FILES, _CHECKSUMS):
            (draft / file).replace(folder / file)
        if (folder / SITE).exists():
            (folder / SITE).rename(draft / "old")
        (draft / SITE).rename(folder / SITE)
    if not table.exists():
        write_rows(merges.COLUMNS, [], table)
    return register
