"""Fine-tune a pipeline on your corrected charters.

  chartula adapt corrected/ -o my-pipeline
  chartula tag charters/ --model my-pipeline

A fifth of the charters is kept back, and scored before and after. Labels that your files never
use are not taken as absent. A label that the pipeline does not know is added.
"""

from __future__ import annotations

import argparse
import random
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from chartula import formats
from chartula.cli.arguments import (
    add_model_arguments,
    add_read_arguments,
    label_set,
    positive,
    read_options,
)
from chartula.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="CORRECTED", help="files or folders of corrected charters")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the new pipeline")
    add("--labels", type=label_set, metavar="A,B", help="those you annotated (default: all used)")
    add(
        "--describe",
        type=_description,
        action="append",
        default=[],
        metavar="LABEL=TEXT",
        help="what a new label means; repeatable",
    )
    add("--steps", type=positive, default=300, metavar="N", help="of 2 charters (default: 300)")
    add_model_arguments(parser)
    add_read_arguments(parser)


def _description(value: str) -> tuple[str, str]:
    label, _, text = value.partition("=")
    if not label.strip() or not text.strip():
        raise argparse.ArgumentTypeError(f"expected LABEL=TEXT, not {value!r}")
    return label.strip(), text.strip()


def run(args: argparse.Namespace) -> int:
    output = args.output.resolve()
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{args.output} exists already: choose a new folder")
    from chartula.collection.pipeline import Pipeline
    from chartula.training.adapt import adapt, labels_in

    docs = _corrected(args)
    labels = args.labels or labels_in(docs)
    if unused := dict(args.describe).keys() - labels_in(docs):
        raise InputError(f"no charter has an example of {', '.join(sorted(unused))}")
    random.Random(0).shuffle(docs)
    kept_back, training = _split(docs)
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".adapt-") as scratch:
        nlp = Pipeline.find(args.model, gpu=args.gpu).load()
        before = _scores(nlp, kept_back, labels)
        adapt(nlp, training, labels=labels, descriptions=dict(args.describe), steps=args.steps)
        after = _scores(nlp, kept_back, labels)
        nlp.to_disk(Path(scratch, "pipeline"))
        if output.exists():
            output.rmdir()
        Path(scratch, "pipeline").rename(output)
    print(f"Trained on {len(training)} charters. Exact F1 on the {len(kept_back)} kept back:")
    print(f"{'':14}{'before':>7}{'after':>7}")
    for name in before:
        print(f"{name:14}{100 * before[name]:7.1f}{100 * after[name]:7.1f}")
    print(f"Use it with: chartula tag INPUT --model {args.output}")
    return 0


def _corrected(args: argparse.Namespace) -> list[Doc]:
    """Each text once, so that no copy of a training charter is scored."""
    docs = list(formats.read(args.inputs, read_options(args)))
    corrected = {doc.text: doc for doc in docs if any(doc.spans.values())}
    if len(corrected) < 2:
        raise InputError(f"needs two or more charters with spans or zones; found {len(corrected)}")
    if left_out := len(docs) - len(corrected):
        print(f"Left out {left_out} charters that have no annotation or repeat another.")
    return list(corrected.values())


def _split(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    """A fifth to keep back, and the rest, which has an example of each label."""
    from chartula.training.adapt import labels_in

    examples = {label: id(doc) for doc in docs for label in labels_in([doc])}
    spare = [doc for doc in docs if id(doc) not in examples.values()] or docs
    kept_back = spare[: max(len(docs) // 5, 1)]
    return kept_back, [doc for doc in docs if doc not in kept_back]


def _scores(nlp: Language, docs: list[Doc], labels: set[str]) -> dict[str, float]:
    from chartula.charter import ENTITIES_KEY
    from chartula.evaluation.metrics import score

    pairs = [(doc.copy(), nlp(doc.text)) for doc in docs]
    for doc in (doc for pair in pairs for doc in pair):
        spans = doc.spans.get(ENTITIES_KEY, [])
        doc.spans[ENTITIES_KEY] = [span for span in spans if span.label_ in labels]
    scores = score(pairs)
    rows = {name: row["exact"]["f"] for name, row in scores["per_label"].items() if row["support"]}
    if rows:
        rows["all"] = scores["exact"]["f"]
    return rows if scores["zones"] is None else rows | {"zones (words)": scores["zones"]}
