"""Find the entities and zones of charters, from their wording alone.

  chartula tag charter.txt
  chartula tag charters/ -o tagged.html
  chartula tag edition.xml -o tagged.xml
  chartula tag charters.jsonl -o tagged.jsonl --workers 4

If a run with -o is interrupted, the same command goes on where it stopped.
"""

from __future__ import annotations

import argparse
import gc
import heapq
import os
import re
import sys
from typing import TYPE_CHECKING

from chartula.cli import convert
from chartula.cli.arguments import add_model_arguments, positive
from chartula.formats import WRITERS

if TYPE_CHECKING:
    from spacy.tokens import Doc


def add_arguments(parser: argparse.ArgumentParser) -> None:
    convert.add_job_arguments(parser, [name for name in WRITERS if name != "text"], "terminal")
    add_model_arguments(parser)
    group = parser.add_argument_group("collections")
    spread = group.add_mutually_exclusive_group()
    spread.add_argument(
        "--workers", type=positive, default=1, metavar="N", help="processes that tag (default: 1)"
    )
    spread.add_argument(
        "--scheduler", metavar="ADDRESS", help="send the texts to this Dask cluster to be tagged"
    )
    group.add_argument(
        "--review", type=positive, metavar="N", help="list the N charters most worth correcting"
    )


def run(args: argparse.Namespace) -> int:
    only_list = args.review and not args.to and not args.output
    if only_list:
        args.to, args.output = "jsonl", os.devnull
    convert.output_format(args)  # refuses a mistyped command before spaCy's slow import
    from chartula.collection.pipeline import Pipeline
    from chartula.collection.tagging import Tagger

    gc.freeze()  # or each full collection would walk all that spaCy and torch have imported
    pipeline = Pipeline.find(args.model, gpu=args.gpu, doubt=bool(args.review))
    doubts: list[tuple[float, str, str]] = []

    def note_doubt(doc: Doc) -> Doc:
        doubts.append((doc.user_data.pop("doubt"), str(doc.user_data["id"]), doc[:10].text))
        return doc

    tagger = Tagger(pipeline, args.workers, args.scheduler)
    status = convert.run(args, tagger, [note_doubt] if args.review else [])
    if doubts:
        listing = sys.stderr if args.output in (None, "-") else sys.stdout
        print("doubt\tcharter\tbegins", file=listing)
        for doubt, *names in heapq.nlargest(args.review, doubts, key=lambda row: row[0]):
            cells = (re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", name).strip() for name in names)
            print(f"{doubt:.3f}", *cells, sep="\t", file=listing)
    return status
