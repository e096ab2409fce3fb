"""Choose the charters that a teacher will label, evenly by source and language.

Beside the corpus's DocBins it writes unlabelled.jsonl, with every charter that repeats no
evaluation text, and chosen.jsonl. If a labelled training charter repeats one, the run fails.
"""

import argparse
import random
import re
import sys
from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from spacy.tokens import Doc

from chartula import formats
from chartula.formats import jsonl
from chartula.text.spelling import normalise
from chartula.training.unlabelled import read_unlabelled

_RUN = 8
# Charters of one chancery share their formulae; copies of one charter share more than this.
_MOST_SHARED = 0.7
# This benchmark tests the date rules, not the network, and has charters of charters19.
_DATES_ONLY = "monasterium-dates"


def _runs(text: str) -> set[int]:
    words = re.findall(r"[^\W\d]+", normalise(text))
    return {hash(tuple(words[i : i + _RUN])) for i in range(len(words) - _RUN + 1)}


class EvaluationTexts:
    def __init__(self, paths: list[Path]) -> None:
        self.sizes: dict[str, int] = {}
        self.holders: dict[int, list[str]] = defaultdict(list)
        for doc in formats.read(paths):
            runs = _runs(doc.text)
            self.sizes[doc.user_data["id"]] = len(runs)
            for run in runs:
                self.holders[run].append(doc.user_data["id"])

    def copied_in(self, doc: Doc) -> list[str]:
        runs = _runs(doc.text)
        shared = Counter(id for run in runs for id in self.holders.get(run, ()))
        return [
            id
            for id, count in shared.items()
            if count > _MOST_SHARED * max(min(len(runs), self.sizes[id]), 20)
        ]


def select(unlabelled: Path, words: int, corpus: Path, benchmarks: Path) -> None:
    tests = sorted(file for file in benchmarks.glob("*.jsonl") if file.stem != _DATES_ONLY)
    held_out = EvaluationTexts([corpus / "dev.spacy", corpus / "test.spacy", *tests])
    print(f"Holding out dev, test and {len(tests)} benchmarks")
    labelled = set()
    for doc in formats.read(corpus / "train.spacy"):
        if copies := held_out.copied_in(doc):
            sys.exit(f"training charter {doc.user_data['id']} repeats evaluation text {copies[0]}")
        labelled.add(doc.text)
    docs = list(read_unlabelled(unlabelled))
    random.Random(0).shuffle(docs)
    seen: Counter[tuple[str, str]] = Counter()
    ranked: list[tuple[bool, int, int, int, Doc]] = []
    for doc in docs:
        meta, length = doc.user_data["meta"], len(doc.text.split())
        group = (meta.get("source"), meta.get("lang"))
        # A few very long texts would teach little for their cost.
        seen[group] += length if length <= 1500 else 0
        ranked.append((length > 1500, seen[group], len(ranked), length, doc))
    allowed = [(length, doc) for *_, length, doc in sorted(ranked) if not held_out.copied_in(doc)]
    wanted = [(length, doc) for length, doc in allowed if doc.text not in labelled]
    count = bisect(list(accumulate(length for length, _ in wanted)), words)
    jsonl.write((doc for _, doc in allowed), corpus / "unlabelled.jsonl")
    jsonl.write((doc for _, doc in wanted[:count]), corpus / "chosen.jsonl")
    print(f"Refused {len(docs) - len(allowed)} copies of evaluation texts; chose {count} charters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unlabelled", type=Path, help="a file or folder; a file may be .xz")
    parser.add_argument("--words", type=int, required=True)
    parser.add_argument("--corpus", type=Path, required=True, help="the folder of its DocBins")
    parser.add_argument("--benchmarks", type=Path, required=True, help="more evaluation texts")
    select(**vars(parser.parse_args()))
