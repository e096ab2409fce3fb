import random
from itertools import pairwise, product

import numpy as np
import pytest

from chartula.nn.decoding import Scored, stretches, well_formed
from chartula.nn.windows import windows


def conflicts(new, old):
    crosses = new.start < old.start < new.end < old.end or old.start < new.start < old.end < new.end
    overlaps = new.start < old.end and old.start < new.end
    repeats = new.label == old.label and (new.start == old.start if new.label == "A" else overlaps)
    repeats |= new[1:3] == old[1:3] and new.score <= 0.75
    return crosses or repeats or (new[:2] == old[:2] and new.score <= 0.5)


@pytest.mark.parametrize("seed", range(30))
def test_well_formed_equals_the_pairwise_reference(seed):
    rng = random.Random(seed)
    spans = [
        Scored(*sorted(rng.sample(range(13), 2)), rng.choice("ABC"), rng.random())
        for _ in range(40)
    ]
    kept = []
    for span in sorted(spans, key=lambda span: -span.score):
        if not any(conflicts(span, other) for other in kept):
            kept.append(span)
    assert well_formed(spans, 12, {"A"}) == kept


def decode(likeliest, may_start, cost):
    log_probs = np.where(np.eye(3, dtype=bool)[likeliest], -0.1, -3.0)
    return stretches(log_probs, np.array(may_start, dtype=bool), cost)


def test_a_stray_token_does_not_open_a_zone():
    assert decode([0, 0, 1, 0, 0, 2, 2, 2], [1] * 8, 4) == [(0, 5, 0), (5, 8, 2)]


def test_a_border_moves_to_where_one_may_stand():
    assert decode([0, 0, 0, 1, 1, 1, 1], [1, 1, 1, 0, 0, 1, 1], 1) == [(0, 2, 0), (2, 7, 1)]


@pytest.mark.parametrize("seed", range(10))
def test_stretches_are_the_best_labelling_of_the_runs(seed):
    log_probs = np.random.default_rng(seed).normal(size=(7, 3))
    same_run = np.diff(log_probs.argmax(axis=1)) == 0

    def value(zones):
        return log_probs[range(7), zones].sum() - np.count_nonzero(np.diff(zones))

    allowed = (z for z in product(range(3), repeat=7) if not np.diff(z)[same_run].any())
    found = stretches(log_probs, np.ones(7, dtype=bool), 1.0)
    assert tuple(zone for a, b, zone in found for _ in range(a, b)) == max(allowed, key=value)


@pytest.mark.parametrize("length", [1, 14, 15, 20, 21, 1003])
def test_window_cores_tile_the_text_with_context(length):
    found = windows(length, size=10, context=2)
    assert (found[0].core_start, found[-1].core_end) == (0, length)
    for left, right in pairwise(found):
        assert left.core_end == right.core_start == left.end - 2 == right.start + 2
    assert max(window.end - window.start for window in found) <= 14
