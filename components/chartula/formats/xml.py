"""Any XML file: TEI, CEI, PAGE or ALTO, told apart by its first elements."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats import alto, cei, page, tei
from chartula.formats.markup import files
from chartula.formats.options import DEFAULTS, ReadOptions

Kind = Literal["tei", "cei", "page", "alto"]

_MODULES = {"tei": tei, "cei": cei, "page": page, "alto": alto}
_BY_NAMESPACE: dict[str, Kind] = {"tei-c.org/ns/1.0}": "tei", "monasterium.net/NS/cei": "cei"}
_BY_NAME: dict[str, Kind] = {
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "cei": "cei",
    "chDesc": "cei",
    "tenor": "cei",
    "PcGts": "page",
    "alto": "alto",
}


def kind(path: Path, options: ReadOptions = DEFAULTS) -> Kind:
    """Looks through wrappers such as Atom's. Other XML counts as TEI if an element is named."""
    root = None
    for element in files.start_tags(path, options):
        name = files.local_name(element)
        root = root or name
        spaces = (kind for part, kind in _BY_NAMESPACE.items() if part in str(element.tag))
        if found := next(spaces, _BY_NAME.get(name)):
            return found
    if options.element:
        return "tei"
    raise InputError(
        f"<{root}> is not TEI, CEI, PAGE or ALTO: name the element that holds the wording "
        "with --element"
    )


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    yield from _MODULES[kind(path, options)].read(path, options)


def strip(source: Path, path: Path, options: ReadOptions = DEFAULTS) -> None:
    """Save a TEI, CEI or PAGE file to `path` without the tags that chartula added."""
    if (found := kind(source, options)) == "alto":
        raise InputError("ALTO is never tagged in place, so there is nothing to strip")
    _MODULES[found].strip(source, path, options)
