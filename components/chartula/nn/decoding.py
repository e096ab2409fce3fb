"""From scores to a forest of spans and to coherent zones."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Scored(NamedTuple):
    start: int
    end: int
    label: str
    score: float


def well_formed(spans: Iterable[Scored], length: int, self_nesting: Container[str]) -> list[Scored]:
    """Keeps spans, best score first, unless they conflict with one that is kept.

    A span conflicts if it crosses another or overlaps one of its label. A self-nesting label
    may stand inside itself, but not from the same start: those are two guesses at one span.
    To the same end it mostly is that too, and so needs a high score. A second label on the
    same bounds must be more likely than not.
    """
    furthest_end = [0] * (length + 1)  # of the kept spans that start here
    earliest_start = [length] * (length + 1)  # of those that end here
    taken: dict[str, bytearray] = defaultdict(lambda: bytearray(length))
    bounds, endings = set(), set()
    kept = []
    for span in sorted(spans, key=lambda span: -span.score):
        start, end, label, score = span
        claim_end = start + 1 if label in self_nesting else end
        if (
            any(taken[label][start:claim_end])
            or max(furthest_end[start + 1 : end], default=0) > end
            or min(earliest_start[start + 1 : end], default=length) < start
            or (score <= 0.5 and (start, end) in bounds)
            or (score <= 0.75 and (end, label) in endings)
        ):
            continue
        taken[label][start:claim_end] = b"\1" * (claim_end - start)
        furthest_end[start] = max(furthest_end[start], end)
        earliest_start[end] = min(earliest_start[end], start)
        bounds.add((start, end))
        endings.add((end, label))
        kept.append(span)
    return kept


def stretches(
    log_probs: np.ndarray, may_start: np.ndarray, switch_cost: float
) -> list[tuple[int, int, int]]:
    """Tiles (tokens, zones) log-probabilities with (start, end, zone), paying for each border.

    This is Viterbi's algorithm over runs of tokens, not tokens: borders are tried only at the
    positions in `may_start` that are nearest to a change of the likeliest zone.
    """
    allowed = np.union1d(np.flatnonzero(may_start), [0, len(log_probs)])
    changes = np.flatnonzero(np.diff(log_probs.argmax(axis=1))) + 1
    before = allowed[np.searchsorted(allowed, changes, side="right") - 1]
    after = allowed[np.searchsorted(allowed, changes)]
    cuts = np.unique(np.concatenate([before, after, allowed[[0, -1]]]))
    best = np.zeros(log_probs.shape[1])
    trail = []
    for run in np.add.reduceat(log_probs, cuts[:-1]):
        leader = best.argmax()
        switching = best[leader] - switch_cost
        trail.append((leader, best < switching))
        best = np.maximum(best, switching) + run
    zone = best.argmax()
    borders, zones = [len(log_probs)], [int(zone)]
    for cut, (leader, switched) in zip(cuts[-2::-1].tolist(), reversed(trail), strict=True):
        if switched[zone]:
            zone = leader
            borders.append(cut)
            zones.append(int(zone))
    tiles = pairwise([0, *reversed(borders)])
    return [(start, end, zone) for (start, end), zone in zip(tiles, reversed(zones), strict=True)]
