"""spaCy's DocBin, which `spacy train` reads."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from chartula.charter import ENTITIES_KEY, ZONES_KEY, misaligned
from chartula.errors import InputError
from chartula.formats.docbin_stream import write_docbin
from chartula.formats.jsonl import from_record, to_record
from chartula.formats.options import DEFAULTS, ReadOptions

logger = logging.getLogger("chartula")


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """A Doc without the span group `sc` gives its `ents` as entities, if it has them."""
    try:
        stored = DocBin().from_bytes(path.read_bytes())
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("not a spaCy DocBin, or a damaged one") from error
    kept = replace(options, column=None, id_column=None)
    unread: set[str] = set()
    for number, doc in enumerate(stored.get_docs(Vocab()), 1):
        unread.update(key for key in doc.spans if key not in (ENTITIES_KEY, ZONES_KEY))
        if ENTITIES_KEY not in doc.spans and len(doc) and doc.has_annotation("ENT_IOB"):
            doc.spans[ENTITIES_KEY] = doc.ents
        if doc.user_data.get("id") is None:
            doc.user_data["id"] = f"{path.stem}-{number}"
        # Through JSON, since a DocBin turns lists into tuples.
        yield from_record(json.loads(json.dumps(to_record(doc))), kept)
    if unread and options.annotations:
        logger.warning("%s: left out the span groups %s", path, ", ".join(sorted(unread)))


def write(docs: Iterable[Doc], path: Path) -> None:
    """Keeps every span, and reports those that no pipeline with our tokenizer could predict."""
    write_docbin(_reporting_alignment(docs), Path(path))


def _reporting_alignment(docs: Iterable[Doc]) -> Iterator[Doc]:
    total = unaligned = 0
    for doc in docs:
        yield doc
        total += sum(len(doc.spans.get(key, ())) for key in (ENTITIES_KEY, ZONES_KEY))
        found = misaligned(doc)
        unaligned += len(found)
        text = doc.text if found else ""
        for start, end, label, *_ in found:
            wording = text[start:end]
            shown = wording if len(wording) <= 60 else f"{wording[:30]}…{wording[-30:]}"
            id = doc.user_data.get("id")
            logger.warning("%s: %s %d-%d %r does not align", id, label, start, end, shown)
    if unaligned:
        logger.warning(
            "%d of %d spans start or end inside a token. They are stored exactly, "
            "but a pipeline learns them as whole tokens",
            unaligned,
            total,
        )
