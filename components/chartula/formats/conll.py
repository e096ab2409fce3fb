"""CoNLL: a token a line, with its BIO tags. Writing is here, reading in `conll_reader`."""

import logging
import pickle
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats.captions import charter_id
from chartula.formats.conll_reader import SPACE_CODES, read
from chartula.formats.exchange import dump_identity
from chartula.text import bio
from chartula.text.schemes import persons_and_places

__all__ = ["MODES", "read", "write"]

MODES = ("layers", *bio.MODES)

_BLANK = re.compile(r"[\s\ufeff]")


class _Words:
    """The tokens that can stand on a line: those that are not blank."""

    def __init__(self, doc: Doc) -> None:
        self.text = text = doc.text
        offsets: list[Any] = doc.to_array([IDX, LENGTH]).tolist()
        kept = [(at, at + size) for at, size in offsets if not _BLANK.match(text, at)]
        self.starts, self.ends = [start for start, _ in kept], [end for _, end in kept]
        self.forms = [text[start:end] for start, end in kept]

    def spans(self, group: Iterable[Mention]) -> list[bio.TokenSpan]:
        found = (
            (bisect_right(self.ends, start), bisect_left(self.starts, end), label)
            for start, end, label, *_ in group
        )
        return [(start, end, _BLANK.sub("_", label)) for start, end, label in found if start < end]

    def spacing(self) -> list[str]:
        """The MISC column, in the notation of Universal Dependencies."""
        following = [*self.starts[1:], len(self.text)]
        gaps = (self.text[end:start] for end, start in zip(self.ends, following, strict=False))
        known = {" ": "_", "": "SpaceAfter=No"}
        column = [known.get(gap) or f"SpacesAfter={_encode(gap)}" for gap in gaps]
        if column and self.starts[0]:
            before = f"SpacesBefore={_encode(self.text[: self.starts[0]])}"
            column[0] = before if column[0] == "_" else f"{column[0]}|{before}"
        return column


def _encode(gap: str) -> str:
    return "".join(SPACE_CODES.get(letter) or f"\\u{ord(letter):04X}" for letter in gap)


def write(docs: Iterable[Doc], path: Path, mode: str = "layers") -> None:
    """`layers` keeps everything. The other modes are those of `bio`, for PERS and LOC alone."""
    if mode not in MODES:
        raise InputError(f"the CoNLL mode must be one of {', '.join(MODES)}, not {mode!r}")
    with path.open("w", encoding="utf-8", newline="") as stream:
        if mode == "layers":
            _write_layers(docs, stream, path.parent)
        else:
            _write_mode(docs, stream, mode)


def _lines(*columns: list[str]) -> str:
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def _write_mode(docs: Iterable[Doc], stream: TextIO, mode: str) -> None:
    lost = 0
    for doc in docs:
        words = _Words(doc)
        spans = words.spans(persons_and_places(words.text, mentions(doc)))
        columns = bio.to_tags(spans, len(words.forms), mode)
        lost += len(spans) - len(bio.to_spans(columns))
        stream.write(_lines(words.forms, *columns))
    if lost:
        logging.getLogger("chartula").warning("the %s mode has no tag for %d names", mode, lost)


def _write_layers(docs: Iterable[Doc], stream: TextIO, folder: Path) -> None:
    depths = {"NE": 1, "ZONE": 0}
    number = 0
    # Every line has as many columns as the deepest charter needs, so the charters wait on disk.
    with TemporaryFile(dir=folder) as waiting:
        for number, doc in enumerate(docs, 1):
            words = _Words(doc)
            groups = {"NE": mentions(doc), "ZONE": mentions(doc, ZONES_KEY)}
            layers = {kind: bio.layers(words.spans(group)) for kind, group in groups.items()}
            depths = {kind: max(depth, len(layers[kind])) for kind, depth in depths.items()}
            id = " ".join(charter_id(doc, number).split())
            head = f"# newdoc id = {id}\n# charter = {dump_identity(doc)}\n"
            pickle.dump((head, words.forms, layers, words.spacing()), waiting)
        names = [f"{kind}{at + 1}" for kind, depth in depths.items() for at in range(depth)]
        stream.write(f"# global.columns = FORM {' '.join(names)} MISC\n")
        waiting.seek(0)
        for _ in range(number):
            head, forms, layers, spacing = pickle.load(waiting)
            columns = [
                bio.encode(layers[kind][at] if at < len(layers[kind]) else [], len(forms))
                for kind, depth in depths.items()
                for at in range(depth)
            ]
            stream.write(head + _lines(forms, *columns, spacing))
