"""Change the format of charters, keeping the annotations that they have.

chartula convert corrected/ -o train.spacy
chartula convert tagged.jsonl --to brat -o project/
chartula convert edition.xml --to text
chartula convert tagged.xml --strip -o edition.xml
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chartula.cli.arguments import add_read_arguments, read_options
from chartula.errors import InputError
from chartula.formats import WRITERS

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from chartula.collection.tagging import Tagger

# A .json or .txt could mean several formats.
_BY_SUFFIX = {
    suffix: name for name, suffix in WRITERS.items() if suffix not in ("", ".json", ".txt")
} | {".xml": "xml"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_arguments(parser, list(WRITERS), "jsonl")
    parser.add_argument(
        "--strip", action="store_true", help="take chartula's tags out of TEI, CEI or PAGE files"
    )


def add_job_arguments(parser: argparse.ArgumentParser, formats: list[str], default: str) -> None:
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files and folders; - is standard input"
    )
    parser.set_defaults(default_format=default, strip=False)
    group = parser.add_argument_group("writing")
    group.add_argument(
        "--to",
        choices=formats,
        type=str.lower,
        metavar="FORMAT",
        help=f"{', '.join(formats)} (default: by the suffix of -o; without -o, {default})",
    )
    group.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help="a file, or a folder/ for one file per input (default: standard output)",
    )
    group.add_argument("--overwrite", action="store_true", help="let the output replace an input")
    group.add_argument(
        "--scheme",
        choices=("pers-loc", "person-place"),
        metavar="pers-loc",
        help="reduce the labels to PERS and LOC",
    )
    group.add_argument(
        "--conll-mode",
        choices=("layers", "nested", "flat", "flat-nested"),
        help="how CoNLL holds nested spans (default: layers)",
    )
    add_read_arguments(parser)


def output_format(args: argparse.Namespace) -> str:
    if args.to or args.strip:
        format = args.to or "xml"
    elif args.output in (None, "-"):
        format = args.default_format
    elif not (format := _BY_SUFFIX.get(Path(args.output).suffix.lower())):
        raise InputError(f"{args.output} does not tell the format: name it with --to")
    if args.conll_mode and format != "conll":
        raise InputError("--conll-mode needs --to conll")
    return format


def run(
    args: argparse.Namespace,
    tagger: Tagger | None = None,
    steps: Sequence[Callable[[Doc], Doc]] = (),
) -> int:
    format = output_format(args)
    if not args.inputs and sys.stdin.isatty():
        raise InputError("name a file or folder to read, or - for standard input")
    from chartula.collection.job import process
    from chartula.text.schemes import person_place

    started = time.monotonic()
    summary = process(
        args.inputs or ["-"],
        args.output,
        format,
        read_options(args),
        tagger=tagger,
        steps=[*steps, person_place] if args.scheme else steps,
        overwrite=args.overwrite,
        conll_mode=args.conll_mode,
        strip=args.strip,
    )
    sys.stdout.flush()
    parts = [
        f"{'Tagged' if tagger else 'Converted'} {_count(summary.charters, 'charter')} with "
        f"{_count(summary.entities, 'entity', 'entities')} in {time.monotonic() - started:.1f} s."
    ]
    if tagger and tagger.reused:
        parts.append(f"Resumed: {tagger.reused:,} had been tagged before.")
    if summary.delivered:
        parts.append(f"Wrote {args.output}.")
    if summary.problems:
        parts.append(f"{_count(summary.problems, 'problem')}: see above.")
    if summary.charters or summary.problems > 1:
        print(*parts, file=sys.stderr)
    return 1 if summary.problems else 0


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
