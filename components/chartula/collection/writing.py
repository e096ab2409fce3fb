"""How each output format's module is called."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from chartula import formats
from chartula.charter import ENTITIES_KEY
from chartula.collection.output import EDITIONS
from chartula.errors import InputError
from chartula.formats import Source
from chartula.formats.options import ReadOptions

STREAMED = ("terminal", "jsonl")  # reach standard output charter by charter
WITH_TOKENS = ("conll", "docbin", "xmi")  # the others need only the text and the spans


@dataclass(frozen=True)
class Writer:
    format: str
    options: ReadOptions
    conll_mode: str | None = None
    strip: bool = False  # copy XML files without the tags that we added
    tagged: bool = False  # the spans are a pipeline's, so their alignment needs no check

    def show(self, docs: Iterable[Doc]) -> None:
        if self.format == "jsonl":
            formats.module("jsonl").dump(docs, sys.stdout.buffer)
        else:
            formats.module("terminal").show(docs)

    def is_in_place(self, source: Source) -> bool:
        return self._kind(source) is not None

    def _kind(self, source: Source) -> str | None:
        """The module that writes into a copy of this file, if that is what is asked."""
        if self.format not in EDITIONS or source.format != "xml":
            return None
        kind = formats.module("xml").kind(source.path, self.options)
        return kind if kind in EDITIONS and self.format in (kind, "xml") else None

    def write(self, docs: Iterable[Doc], path: Path, source: Source) -> None:
        """`source` is where the first of the charters came from."""
        kind = self._kind(source)
        module = formats.module(kind or ("tei" if self.format == "xml" else self.format))
        if self.strip:
            if kind is None:
                raise InputError("--strip takes only TEI, CEI and PAGE files")
            module.strip(source.path, path, self.options)
        elif kind:
            module.annotate(source.path, docs, path, self.options)
        elif self.format == "page":
            raise InputError("--to page only tags files that are PAGE XML: try --to tei")
        elif self.format == "terminal":
            with path.open("w", encoding="utf-8") as stream:
                module.write(docs, stream)
        elif self.format == "tsv":
            module.write(docs, path, delimiter="\t")
        elif self.format == "conll" and self.conll_mode:
            module.write(docs, path, mode=self.conll_mode)
        elif self.format == "docbin":
            (module.write_docbin if self.tagged else module.write)(_with_ents(docs), path)
        else:
            module.write(docs, path)


def _with_ents(docs: Iterable[Doc]) -> Iterator[Doc]:
    from chartula.pipes.annotate import set_flat_view

    for doc in docs:
        if ENTITIES_KEY in doc.spans:
            set_flat_view(doc)
        yield doc
