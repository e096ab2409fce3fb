"""How far a score, or a difference between two systems, can be trusted."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from chartula.evaluation.labelling import Labelling
from chartula.evaluation.matching import Verdicts
from chartula.evaluation.metrics import prf, tally

RESAMPLES = 2000


def resampled_f1(
    reference: Sequence[Labelling], runs: Sequence[Sequence[Verdicts]], match: str
) -> np.ndarray:
    """The runs' mean F1 on each bootstrap sample of whole charters.

    The samples depend only on the reference, so those of two systems can be subtracted.
    """
    units: dict[str | int, int] = {}
    unit = [units.setdefault(text.charter or i, len(units)) for i, text in enumerate(reference)]
    counts = np.zeros((len(units), len(runs), 4))
    np.add.at(counts, unit, [[tally(run[i], match) for run in runs] for i in range(len(unit))])
    random = np.random.default_rng(0)
    samples = (
        counts[random.integers(len(units), size=len(units))].sum(0) for _ in range(RESAMPLES)
    )
    return np.array([[prf(*run)["f"] for run in sample.tolist()] for sample in samples]).mean(1)


def interval(samples: np.ndarray) -> list[float]:
    """The central 95%."""
    return np.percentile(samples, [2.5, 97.5]).tolist()


def mcnemar(first: Iterable[Verdicts], second: Iterable[Verdicts], match: str) -> dict[str, Any]:
    """McNemar's exact two-sided test on which reference spans each of two systems finds."""
    found = [
        (getattr(a, match), getattr(b, match))
        for one, other in zip(first, second, strict=True)
        for a, b in zip(one.reference, other.reference, strict=True)
    ]
    only_first, only_second = found.count((True, False)), found.count((False, True))
    return {
        "only_first": only_first,
        "only_second": only_second,
        "p": sign_test(only_first, only_second),
    }


def sign_test(heads: int, tails: int) -> float:
    """The chance that a fair coin falls at least so unevenly."""
    n = heads + tails
    tail = math.fsum(
        math.exp(math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) - n * math.log(2))
        for k in range(min(heads, tails) + 1)
    )
    return min(1.0, 2 * tail)
