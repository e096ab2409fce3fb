"""What the spans' scores are worth: the best threshold, and their calibration."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from chartula.errors import InputError
from chartula.evaluation.labelling import Pair
from chartula.evaluation.matching import Judge, Verdict, Verdicts
from chartula.evaluation.metrics import span_scores

THRESHOLDS = [step / 20 for step in range(1, 20)]
BINS = 10


def sweep(dev: Sequence[Pair], judge: Judge, match: str) -> dict[str, Any] | None:
    """The scores on `dev` at each threshold, and the best one. None if the spans have no scores."""
    if all(score is None for _, predicted in dev for score in predicted.spans.values()):
        return None
    curve = []
    for threshold in THRESHOLDS:
        verdicts = [judge((reference, predicted.above(threshold))) for reference, predicted in dev]
        curve.append({"threshold": threshold, **span_scores(verdicts)[match]})
    # Of equal ones, the nearest to even odds.
    best = max(curve, key=lambda point: (point["f"], -abs(point["threshold"] - 0.5)))
    return {"threshold": best["threshold"], "curve": curve}


def calibration(charters: Iterable[Verdicts], match: str) -> dict[str, Any] | None:
    """Expected calibration error: the mean gap between score and share right, over equal bins."""
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for charter in charters:
        for verdict in charter.predicted:
            if (score := _probability(verdict)) is not None:
                bins[min(int(score * BINS), BINS - 1)].append((score, getattr(verdict, match)))
    rows = [
        {
            "score": fmean(score for score, _ in spans),
            "right": fmean(right for _, right in spans),
            "spans": len(spans),
        }
        for _, spans in sorted(bins.items())
    ]
    if not rows:
        return None
    gaps = [abs(row["score"] - row["right"]) for row in rows]
    return {"ece": fmean(gaps, [row["spans"] for row in rows]), "bins": rows}


def _probability(verdict: Verdict) -> float | None:
    if verdict.score is not None and not 0 <= verdict.score <= 1:
        raise InputError(f"a {verdict.label} span scores {verdict.score}: expected 0 to 1")
    return verdict.score
