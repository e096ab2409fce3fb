"""Score a pipeline on the same charters as edited, and as raw transcriptions."""

import argparse
import random
import unicodedata
from functools import partial

import chartula
from chartula import formats
from chartula.evaluation.metrics import score
from chartula.training.corpus import example, labelled
from chartula.training.noise import as_written, respelled, unpunctuated


def measure(charters: str, model: str | None) -> None:
    nlp, edited = chartula.load(model), [labelled(doc) for doc in formats.read(charters)]
    raw = [respelled(unpunctuated(charter), str.lower) for charter in edited]
    rng = random.Random(0)

    def wrapped(character: str) -> str:
        return "\n" if character == " " and rng.random() < 0.1 else character

    versions = {
        "as edited": edited,
        "NFD": [respelled(charter, partial(unicodedata.normalize, "NFD")) for charter in edited],
        "with line breaks": [respelled(charter, wrapped) for charter in edited],
        "upper case": [respelled(charter, str.upper) for charter in edited],
        "lower case": [respelled(charter, str.lower) for charter in edited],
        "lower case, unpunctuated": raw,
        "the same, in a scribe's spelling": [as_written(charter, rng) for charter in raw],
    }
    for name, version in versions.items():
        examples = [example(nlp, charter) for charter in version]
        scores = score((pair.reference, nlp(pair.predicted)) for pair in examples)
        print(f"{name}: {100 * scores['exact']['f']:.1f} exact F1")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charters", help="with spans")
    parser.add_argument("--model", help="default: the bundled pipeline")
    measure(**vars(parser.parse_args()))
