"""Plain text: one charter a file, kept unchanged, line ends included."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats.options import DEFAULTS, ReadOptions, decode

MAX_BYTES = 20_000_000


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(
            f"a text file is one charter, of at most {MAX_BYTES // 10**6} MB: split it up"
        )
    text = decode(data, options)
    if "\0" in text:
        raise InputError("not plain text; if it is UTF-16, say --encoding utf-16")
    yield options.make_doc(text, id=path.stem)


def write(docs: Iterable[Doc], path: Path) -> None:
    """The wording alone, with a blank line between charters."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        for index, doc in enumerate(docs):
            stream.write("\n\n" + doc.text if index else doc.text)
