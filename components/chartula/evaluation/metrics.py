"""Precision, recall and F1 of spans, and the accuracy of zones. All are fractions from 0 to 1."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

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
    labellings = [
        (Labelling.of(gold, key if key in gold.spans else ENTITIES_KEY), Labelling.of(guess, key))
        for gold, guess in pairs
    ]
    names = None
    if choose_judge(labellings) is judge_names:
        kinds = span_scores([judge_names(pair) for pair in labellings])["per_label"]
        names = {kind: row["overlap"] | {"support": row["support"]} for kind, row in kinds.items()}
    zones = zone_scores(labellings)
    spans = span_scores([judge_labels(pair) for pair in labellings])
    return spans | {"names": names, "zones": zones["accuracy"] if zones else None}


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


class ZonedWord(NamedTuple):
    start: int
    end: int
    expected: str
    got: str | None


def zone_scores(pairs: Sequence[Pair]) -> dict[str, Any] | None:
    """Counted in words. None unless both sides have zones."""
    if not any(predicted.zones for _, predicted in pairs):
        return None
    counts = Counter((word.expected, word.got) for pair in pairs for word in word_zones(pair))
    if not counts:
        return None
    zones = sorted({expected for expected, _ in counts})
    return {
        "accuracy": confusion_scores(counts, zones)["r"],
        "per_zone": {zone: confusion_scores(counts, [zone]) for zone in zones},
    }


def confusion_scores(counts: Mapping[Any, int], classes: Sequence[str]) -> dict[str, float]:
    """The micro average over `classes`, from the counts of (expected, predicted)."""
    right = sum(counts.get((name, name), 0) for name in classes)
    support, predicted = (sum(n for key, n in counts.items() if key[i] in classes) for i in (0, 1))
    return prf(right, predicted, right, support) | {"support": support}


def word_zones(pair: Pair) -> list[ZonedWord]:
    """The words that the reference puts in a zone."""
    expected, got = map(_character_zones, pair)
    words = (word.span() for word in re.finditer(r"\w+", pair[0].text))
    return [ZonedWord(s, e, zone, got[s]) for s, e in words if (zone := expected[s])]


def _character_zones(labelling: Labelling) -> list[str | None]:
    zones: list[str | None] = [None] * len(labelling.text)
    # Longest first, so that the innermost zone stays on top.
    for start, end, label in sorted(labelling.zones, key=lambda z: (z[1] - z[0], z[2]))[::-1]:
        zones[start:end] = [label] * (end - start)
    return zones
