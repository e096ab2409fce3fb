"""One module per file format: file <-> Doc. Knows no model.

The modules are imported when first used, so that the command starts at once.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions
from chartula.formats.sources import READERS, Paths, Source, cause, find

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = ["READERS", "WRITERS", "Source", "find", "module", "read", "read_source"]

# Each with the suffix of what it writes; those without one fill a folder.
WRITERS = {
    "terminal": ".txt",
    "jsonl": ".jsonl",
    "html": ".html",
    "xml": ".xml",  # TEI, CEI or PAGE, whichever the input is; else TEI
    "tei": ".xml",
    "cei": ".xml",
    "page": ".xml",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx",
    "conll": ".conll",
    "docbin": ".spacy",
    "label-studio": ".json",
    "xmi": "",
    "brat": "",
    "text": ".txt",
}


def module(format: str) -> ModuleType:
    name = "csv" if format == "tsv" else format.replace("-", "_")
    return import_module(f"chartula.formats.{name}")


def read(paths: Paths, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """The charters of any files and folders, in order. Errors name their file."""
    for source in find(paths, options):
        yield from read_source(source, options)


def read_source(source: Source, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """The charters of one file. Whatever goes wrong in it goes to `options.on_error`."""
    stop: Exception | None = None

    def report(error: Exception) -> None:
        nonlocal stop
        stop = named = InputError(f"{source.label}: {cause(error)}")
        named.__cause__ = error
        options.on_error(named)
        stop = None

    try:
        for doc in module(source.format).read(source.path, replace(options, on_error=report)):
            if source.has_namesake:
                _add_folder_to_id(doc, source)
            yield doc
    except Exception as error:  # even a reader's own fault must not cost the other files
        if stop is not None:  # `on_error` raised, and has been told already
            raise
        report(error)


def _add_folder_to_id(doc: Doc, source: Source) -> None:
    """An id made from the file's name would be the same for `a/1.txt` and `b/1.txt`."""
    id = str(doc.user_data.get("id"))
    if re.fullmatch(rf"{re.escape(source.path.stem)}(\W\d+)?", id):
        doc.user_data["id"] = (source.name.parent / id).as_posix()
