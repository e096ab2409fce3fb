"""Make a register of persons, places and houses, and a calendar of charters.

Charters without spans are tagged first; spans that are given are used as they are.
FOLDER gets a site to open in a browser (index.html), tables and TEI lists.
Write your own merges and splits into FOLDER/merges.csv, and run the command again.
"""

from __future__ import annotations

import argparse
import json
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from chartula import formats
from chartula.cli.arguments import add_model_arguments, add_read_arguments, read_options
from chartula.errors import InputError

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from chartula.collection.pipeline import Pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files or folders of charters")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--title", default="Register", help="of the site (default: %(default)s)")
    parser.add_argument(
        "--retag", action="store_true", help="tag every charter, ignoring the spans that it has"
    )
    add_model_arguments(parser)
    add_read_arguments(parser)


def _tagged(docs: Iterable[Doc], pipeline: Pipeline, counts: Counter[str]) -> Iterator[Doc]:
    from spacy.util import minibatch

    from chartula.charter import ENTITIES_KEY, ZONES_KEY
    from chartula.formats.jsonl import from_record, to_record

    for batch in minibatch(docs, 32):
        raw = [doc for doc in batch if ENTITIES_KEY not in doc.spans]
        results = iter(pipeline.annotate([doc.text for doc in raw]) if raw else ())
        counts["tagged"] += len(raw)
        for doc in batch:
            if ENTITIES_KEY in doc.spans:
                yield doc
                continue
            found, given = json.loads(next(results)), to_record(doc)
            if "error" in found:
                raise InputError(f"{given.get('id')}: {found['error']}")
            if given.get("issued"):
                found.pop("year_in_doubt", None)
            kept = ("id", "text", ZONES_KEY, "issued", "year_in_doubt")
            yield from_record(
                found | {key: given[key] for key in kept if given.get(key) is not None}
            )


def run(args: argparse.Namespace) -> int:
    from spacy.vocab import Vocab
    from tqdm import tqdm

    from chartula.collection.pipeline import Pipeline
    from chartula.index.folder import OWN, write_index

    # The index asks nothing of tokens, and a bare vocabulary works out nothing about them.
    options = replace(read_options(args), annotations=not args.retag, vocab=Vocab())
    pipeline = Pipeline.find(args.model, gpu=args.gpu)
    # An index kept among its charters is no input to the next run.
    own = {args.output.resolve() / name for name in OWN}
    sources = [
        source
        for source in formats.find(args.inputs, options)
        if own.isdisjoint((path := source.path.resolve(), *path.parents))
    ]
    docs = (doc for source in sources for doc in formats.read_source(source, options))
    counts = Counter[str]()
    with tqdm(_tagged(docs, pipeline, counts), unit=" charters", disable=None, leave=False) as bar:
        register = write_index(bar, args.output, title=args.title, encoding=args.encoding)
    counts.update(entry.kind for entry in register.entries)
    if not register.entries and not counts["tagged"]:
        logging.getLogger("chartula").warning(
            "the given spans name no PER, LOC, NAT or INS; --retag has the pipeline find them"
        )
    print(
        f"charters: {len(register.calendar):,} ({counts['tagged']:,} tagged now), "
        f"persons: {counts['person']:,}, places: {counts['place']:,}, "
        f"houses: {counts['house']:,}\nOpen {args.output / 'index.html'}",
        file=sys.stderr,
    )
    return 0
