"""Score pipelines, or files of their predictions, against corrected charters.

    chartula evaluate corrected.jsonl -o report
    chartula evaluate test.jsonl old.jsonl --model new=run1 --model new=run2 -o report
    chartula evaluate mine.jsonl yours.jsonl --agreement

With no predictions and no model, the bundled pipeline is scored. Runs that share a NAME are the
seeds of one system. Each system is compared with the first; files come before models.
"""

from __future__ import annotations

import argparse
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from chartula import formats
from chartula.cli.arguments import add_read_arguments, label_set, read_options
from chartula.errors import InputError

if TYPE_CHECKING:
    from chartula.evaluation.labelling import Labelling

logger = logging.getLogger("chartula")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("reference", metavar="REFERENCE", help="a file or folder of corrected charters")
    add("predictions", nargs="*", metavar="[NAME=]PREDICTIONS", help="a file or folder")
    add("--model", action="append", default=[], metavar="[NAME=]M", help="a pipeline; repeatable")
    add("--key", action="append", help="the pipelines' span group, or ents; repeatable")
    add("--gpu", type=int, metavar="ID", help="run the pipelines on this GPU")
    add("-o", "--output", type=Path, metavar="FOLDER", help="for scores.json, .md and report.html")
    add("--labels", type=label_set, metavar="A,B", help="score only these labels")
    add("--dev", metavar="FILE", help="choose each run's threshold on these corrected charters")
    add("--train", metavar="FILE", help="also score the names that these charters never show")
    add("--tags", choices=("nested", "flat", "flat-nested"), help="also score PERS and LOC tags")
    add("--agreement", action="store_true", help="compare two label files where both have labels")
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from chartula.evaluation import markdown, pairing, report, results, unseen

    reference = _read_reference(args.reference, args)
    dev = _read_reference(args.dev, args) if args.dev else []
    seen = unseen.forms(_read_reference(args.train, args)) if args.train else None
    _check(args, reference, dev)
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)

    systems = defaultdict(list)
    for name, source, predicted, speed in _predictions(args, reference, dev):
        if args.labels:
            predicted = [charter.only(args.labels) for charter in predicted]
        if args.agreement:
            reference, predicted = pairing.shared(reference, predicted)
        try:
            pairs = pairing.pair_up(reference + dev, predicted)
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
        if extra := len(predicted) - len(pairs):
            logger.warning("%s: %d charters are not in the reference: not scored", source, extra)
        system = results.Run(source, pairs[: len(reference)], pairs[len(reference) :], speed)
        system.warn()
        systems[name].append(system)

    scores = results.evaluate(
        systems, results.Extras(seen=seen, tags=args.tags, agreement=args.agreement)
    )
    if args.output:
        report.save(scores, (run for runs in systems.values() for run in runs), args.output)
    print(markdown.summary(scores) if args.output else markdown.render(scores), end="")
    return 0


def _read(path: str, args: argparse.Namespace) -> list[Labelling]:
    from chartula.evaluation.labelling import Labelling

    return [Labelling.of(doc) for doc in formats.read(path, read_options(args))]


def _read_reference(path: str, args: argparse.Namespace) -> list[Labelling]:
    charters = _read(path, args)
    if not any(charter.spans or charter.zones for charter in charters):
        raise InputError(f"{path}: no charter there has spans or zones")
    if not args.labels:
        return charters
    known = {label for charter in charters for *_, label in charter.spans}
    if not args.labels & known:
        raise InputError(f"{path}: has none of --labels, but {', '.join(sorted(known))}")
    if absent := args.labels - known:
        logger.warning("%s: has no %s", path, ", ".join(sorted(absent)))
    return [charter.only(args.labels) for charter in charters]


def _check(args: argparse.Namespace, reference: list[Labelling], dev: list[Labelling]) -> None:
    if args.agreement and (len(args.predictions) != 1 or args.model or dev):
        raise InputError("--agreement takes two label files, and neither --model nor --dev")
    if args.key and args.predictions and not args.model:
        raise InputError("--key chooses among the spans of a pipeline, so it needs --model")
    if both := {(c.id, c.text) for c in reference} & {(c.id, c.text) for c in dev}:
        raise InputError(
            f"{len(both)} charters are in both {args.dev} and {args.reference}: "
            "a threshold chosen on them would flatter the score"
        )


def _named(argument: str) -> tuple[str, str]:
    name, _, source = argument.partition("=")
    return (name, source) if name and source and not Path(argument).exists() else (argument,) * 2


def _predictions(
    args: argparse.Namespace, reference: list[Labelling], dev: list[Labelling]
) -> Iterator[tuple[str, str, list[Labelling], float | None]]:
    """Each run's system, source, charters and speed."""
    from chartula.charter import ENTITIES_KEY
    from chartula.collection.pipeline import Pipeline
    from chartula.evaluation import tagging

    for name, path in map(_named, args.predictions):
        yield name, path, _read(path, args), None
    keys = list(dict.fromkeys(args.key or [ENTITIES_KEY]))
    bundled = [] if args.predictions else [("bundled", None)]
    for name, model in list(map(_named, args.model)) or bundled:
        nlp = Pipeline.find(model, gpu=args.gpu).load()
        with tagging.low_thresholds(nlp) if dev else nullcontext():
            by_key, speed = tagging.tag(nlp, reference + dev, keys)
        for key, predicted in by_key.items():
            yield f"{name}: {key}" if len(keys) > 1 else name, model or name, predicted, speed
