"""Adapt the bundled pipeline on a few charters of one cartulary, and score the others."""

import argparse
import random
import tempfile
import time
from pathlib import Path

from spacy.tokens import Doc

import chartula
from chartula import cli, formats
from chartula.charter import make_doc, mentions
from chartula.evaluation.metrics import score
from chartula.formats import jsonl
from chartula.labels import LABELS

NAMES = {"person": "PER", "place": "LOC"}


def _only(doc: Doc, labels: dict[str, str]) -> Doc:
    spans = [m._replace(label=labels[m.label]) for m in mentions(doc) if m.label in labels]
    return make_doc(doc.text, id=doc.user_data.get("id"), spans=spans)


def _exact(model: Path | None, docs: list[Doc], labels: set[str]) -> float:
    nlp, kept = chartula.load(model), {label: label for label in labels}
    return 100 * score((_only(d, kept), _only(nlp(d.text), kept)) for d in docs)["exact"]["f"]


def measure(data: Path, cartulary: str, charters: int) -> None:
    benchmark = formats.read(data / "benchmarks" / "ile-de-france.jsonl")
    docs = [_only(doc, NAMES) for doc in benchmark if f"/{cartulary}/" in doc.user_data["id"]]
    random.Random(0).shuffle(docs)
    dev = list(formats.read(data / "charters19" / "dev.jsonl"))
    with tempfile.TemporaryDirectory() as scratch:
        corrected, adapted = Path(scratch, "corrected.jsonl"), Path(scratch, "adapted")
        jsonl.write(docs[:charters], corrected)
        start = time.perf_counter()
        cli.main(["adapt", str(corrected), "-o", str(adapted)])
        print(f"\nAdapting took {time.perf_counter() - start:.0f} s. Exact F1, before and after:")
        names = set(NAMES.values())
        tests = {
            f"PER and LOC, {len(docs) - charters} other charters": (docs[charters:], names),
            "the other labels, charters19 dev": (dev, set(LABELS) - names),
        }
        for title, test in tests.items():
            print(f"{title}: {_exact(None, *test):.1f}, {_exact(adapted, *test):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--cartulary", default="pontoise-s-martin")
    parser.add_argument("--charters", type=int, default=30)
    measure(**vars(parser.parse_args()))
