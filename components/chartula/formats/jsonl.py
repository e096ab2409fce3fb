"""JSON Lines, the native format."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from chartula.charter import Mention, make_doc
from chartula.formats.options import DEFAULTS, ReadOptions


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            groups = {
                key: [Mention(s["start"], s["end"], s["label"]) for s in record.pop(key)]
                for key in ("spans", "zones")
                if key in record
            }
            yield make_doc(
                record.pop("text"), id=record.pop("id"), meta=record, vocab=options.vocab, **groups
            )
