"""Precision, recall and F1 of spans, and the accuracy of zones. All are fractions from 0 to 1."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY
from chartula.evaluation.labelling import Labelling, Pair
from chartula.evaluation.matching import Verdict, Verdicts, choose_judge, judge_labels, judge_names

MATCHES = ("exact", "overlap")


def score(pairs: Iterable[tuple[Doc, Doc]], key: str = ENTITIES_KEY) -> dict[str, Any]:
    """Score (reference, predicted) Docs, which share their text but need not share their tokens.

    Predictions stand under `key`; the reference under `key` too, or else under "sc".

    exact, overlap  {"p", "r", "f"} over all spans
    macro_exact     mean exact F1 of the labels that the reference uses
    per_label       {label: {"exact", "overlap", "support"}}
    names           {"person", "place"}, each {"p", "r", "f", "support"}, if the reference is an
                    edition's markup of names; else None
    zones           share of zoned words in the right zone; None unless both sides have zones
    """
    return score_labellings(
        [
            (
                Labelling.of(reference, key if key in reference.spans else ENTITIES_KEY),
                Labelling.of(predicted, key),
            )
            for reference, predicted in pairs
        ]
    )


def score_labellings(pairs: Sequence[Pair]) -> dict[str, Any]:
    scores = span_scores([judge_labels(pair) for pair in pairs])
    names = None
    if choose_judge(pairs) is judge_names:
        kinds = span_scores([judge_names(pair) for pair in pairs])["per_label"]
        names = {kind: row["overlap"] | {"support": row["support"]} for kind, row in kinds.items()}
    return scores | {"names": names, "zones": zone_accuracy(pairs)}


def span_scores(charters: Sequence[Verdicts]) -> dict[str, Any]:
    total = Verdicts([], [])
    by_label: dict[str, Verdicts] = defaultdict(lambda: Verdicts([], []))
    for charter in charters:
        for side, verdicts in enumerate(charter):
            total[side].extend(verdicts)
            for verdict in verdicts:
                by_label[verdict.label][side].append(verdict)
    per_label = {label: _row(by_label[label]) for label in sorted(by_label)}
    used = [row["exact"]["f"] for row in per_label.values() if row["support"]]
    return _row(total) | {"macro_exact": fmean(used or [0]), "per_label": per_label}


def _row(verdicts: Verdicts) -> dict[str, Any]:
    scores = {match: prf(*tally(verdicts, match)) for match in MATCHES}
    return {**scores, "support": len(verdicts.reference)}


def tally(verdicts: Verdicts, match: str) -> tuple[int, int, int, int]:
    """The arguments of `prf`."""

    def hits(side: list[Verdict]) -> int:
        return sum(getattr(verdict, match) for verdict in side)

    reference, predicted = verdicts
    return hits(predicted), len(predicted), hits(reference), len(reference)


def prf(right: int, predicted: int, found: int, expected: int) -> dict[str, float]:
    """`right` and `found` differ for overlap, where one span may touch several."""
    p = right / predicted if predicted else 0.0
    r = found / expected if expected else 0.0
    return {"p": p, "r": r, "f": 2 * p * r / (p + r) if p + r else 0.0}


def zone_accuracy(pairs: Sequence[Pair]) -> float | None:
    if not any(predicted.zones for _, predicted in pairs):
        return None
    hits = [expected == got for pair in pairs for expected, got in word_zones(pair)]
    return fmean(hits) if hits else None


def word_zones(pair: Pair) -> list[tuple[str, str | None]]:
    """The expected and the predicted zone of each word that the reference puts in one."""
    expected, got = map(_character_zones, pair)
    starts = (word.start() for word in re.finditer(r"\w+", pair[0].text))
    return [(zone, got[start]) for start in starts if (zone := expected[start])]


def _character_zones(labelling: Labelling) -> list[str | None]:
    zones: list[str | None] = [None] * len(labelling.text)
    # Longest first, so that the innermost zone stays on top.
    for start, end, label in sorted(labelling.zones, key=lambda z: (z[1] - z[0], z[2]))[::-1]:
        zones[start:end] = [label] * (end - start)
    return zones
