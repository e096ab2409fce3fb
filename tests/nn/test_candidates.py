import pytest
import torch

from chartula.nn.candidates import AllSpans, PrunedSpans


def pairs(spans):
    return [tuple(span) for span in spans.tolist()]


def test_all_spans_up_to_the_width():
    candidates = AllSpans(max_width=2, negatives_per_token=1, hard_share=0)
    proposed = candidates.propose(torch.ones(3, dtype=torch.bool), None)
    assert pairs(proposed) == [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]


@pytest.mark.parametrize(("share", "least", "most"), [(0.9, 180, 190), (0.0, 0, 60)])
def test_hard_negatives_overlap_gold_without_being_gold(share, least, most):
    torch.manual_seed(0)
    candidates = AllSpans(max_width=20, negatives_per_token=1, hard_share=share)
    proposed = candidates.propose(torch.ones(200, dtype=torch.bool), None)
    negatives = pairs(candidates.negatives(proposed, torch.tensor([[50, 55]]), 200))
    assert len(set(negatives)) == 200 and (50, 55) not in negatives
    assert least <= sum(start < 55 and end > 50 for start, end in negatives) <= most


@pytest.mark.parametrize("seed", range(5))
def test_pruning_equals_its_definition(seed):
    torch.manual_seed(seed)
    boundaries, is_word = torch.randn(25, 3, 3), torch.rand(25) < 0.8
    likely = boundaries > -0.7
    expected = [
        (start, end)
        for start in range(25)
        for end in range(start + 1, min(start + 6, 25) + 1)
        if is_word[start] and is_word[end - 1]
        if (likely[start, :, 0] & likely[end - 1, :, 1] & likely[start:end, :, 2].all(0)).any()
    ]
    assert pairs(PrunedSpans(max_width=6, threshold=-0.7).propose(is_word, boundaries)) == expected
