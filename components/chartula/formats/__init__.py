"""One module per file format: file <-> Doc. Knows no model.

The modules are imported when first used, so that the command starts at once.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions

if TYPE_CHECKING:
    from spacy.tokens import Doc

READERS = {
    "text": (".txt", ".text"),
    "jsonl": (".jsonl", ".ndjson"),
    "xml": (".xml", ".tei", ".cei"),
    "docx": (".docx",),
    "csv": (".csv", ".tsv"),
    "xlsx": (".xlsx",),
    "docbin": (".spacy",),
    "conll": (".conll",),
    "label-studio": (".json",),
    "xmi": (".xmi",),
    "brat": (".ann",),
}
_BY_SUFFIX = {suffix: name for name, suffixes in READERS.items() for suffix in suffixes}

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Source(NamedTuple):
    path: Path
    name: Path  # within the folder that was given; just the file's name if it was given itself
    format: str


def module(format: str) -> ModuleType:
    return import_module(f"chartula.formats.{format.replace('-', '_')}")


def describe(error: Exception) -> str:
    """The error as one line for a user."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def find(paths: Paths, options: ReadOptions = DEFAULTS) -> Iterator[Source]:
    """The given files, and the readable files under the given folders."""
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            for file in files:
                if format := _BY_SUFFIX.get(file.suffix.lower()):
                    yield Source(file, file.relative_to(path), format)
                else:
                    logging.getLogger("chartula").warning("%s: skipped", file)
        elif format := options.format or _BY_SUFFIX.get(path.suffix.lower()):
            yield Source(path, Path(path.name), format)
        else:
            options.on_error(InputError(f"{path}: unknown format: name it with --from"))


def read_source(source: Source, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    def report(error: Exception) -> None:
        options.on_error(InputError(f"{source.path}: {error}"))

    faults: list[InputError] = []
    try:
        yield from module(source.format).read(source.path, replace(options, on_error=faults.append))
    except (InputError, OSError) as error:
        report(error)
    for fault in faults:
        report(fault)


def read(paths: Paths, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """The charters of any files and folders, in order. Errors name their file."""
    for source in find(paths, options):
        yield from read_source(source, options)
