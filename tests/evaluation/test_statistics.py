import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from chartula.errors import InputError
from chartula.evaluation import agreement, confidence, mistakes, significance, tags, unseen
from chartula.evaluation.labelling import Labelling
from chartula.evaluation.matching import judge_labels
from chartula.evaluation.metrics import span_scores
from chartula.formats.inline import parse


def pair(*markups):
    return tuple(Labelling.of(parse(markup)) for markup in markups)


def labelling(spans):
    return Labelling(None, "", None, None, {(i, i + 1, "A"): s for i, s in spans.items()}, [])


def finding(numbers, out_of):
    return judge_labels([labelling(dict.fromkeys(side)) for side in (range(out_of), numbers)])


@pytest.mark.parametrize("size", [1, 6, 40, 3000])
def test_mcnemar_agrees_with_statsmodels(size):
    tables = pytest.importorskip("statsmodels.stats.contingency_tables")
    rng = random.Random(size)
    first, second = ({i for i in range(size) if rng.random() < p} for p in (0.75, 0.7))
    table = np.zeros((2, 2))
    for i in range(size):
        table[int(i not in first), int(i not in second)] += 1
    result = significance.mcnemar([finding(first, size)], [finding(second, size)], "exact")
    assert (result["only_first"], result["only_second"]) == (table[0, 1], table[1, 0])
    assert result["p"] == pytest.approx(tables.mcnemar(table, exact=True).pvalue)


def test_the_bootstrap_draws_whole_charters():
    run = [finding(range(5) if i < 50 else range(5, 10), 5) for i in range(100)]
    texts = [labelling({})] * 100
    # F1 is here the share of good charters, which is binomial with a deviation of 0.05.
    samples = significance.resampled_f1(texts, [run], "exact")
    assert significance.interval(samples) == pytest.approx([0.402, 0.598], abs=0.015)
    sentences = [replace(text, charter=str(i < 50)) for i, text in enumerate(texts)]
    assert significance.interval(significance.resampled_f1(sentences, [run], "exact")) == [0, 1]


def test_calibration_error_weighs_bins_by_their_spans():
    ours = labelling({0: 1.0, 1: 0.9, 7: 0.95, 8: 0.25, 9: None})
    result = confidence.calibration([judge_labels((labelling({0: None, 1: None}), ours))], "exact")
    assert result["ece"] == pytest.approx(3 / 4 * (0.95 - 2 / 3) + 1 / 4 * 0.25)
    with pytest.raises(InputError, match="expected 0 to 1"):
        confidence.calibration([judge_labels((ours, labelling({0: 87})))], "exact")


def test_kappa_agrees_with_statsmodels():
    inter_rater = pytest.importorskip("statsmodels.stats.inter_rater")
    table = np.array([[20, 3, 1], [5, 11, 0], [2, 2, 9]])
    counts = Counter({cell: int(count) for cell, count in np.ndenumerate(table)})
    assert agreement.kappa(counts) == pytest.approx(inter_rater.cohens_kappa(table).kappa)


def test_agreement_counts_words():
    both = pair("{PER Otto Rufus} et Agnes", "{PER Otto} Rufus et Agnes")
    assert agreement.agreement([both]) == {"per_label": {"PER": 0.5}, "zones": None}


def test_mistakes_and_their_counts():
    verdicts = judge_labels(
        pair(
            "{PER Otto Rufus} {PER Hugo} {PER Agnes} {PER Gisla} Deus",
            "{PER Otto} {PER Rufus} {PER Hugo} {LOC Agnes} Gisla {PER Deus}",
        )
    )
    kinds = [mistake.kind for mistake in mistakes.span_mistakes(verdicts, "exact")]
    assert kinds == ["boundary", "spurious", "label", "missed", "spurious"]
    assert mistakes.outcomes([verdicts]) == {
        "LOC": {"correct": 0, "incorrect": 0, "missed": 0, "spurious": 1},
        "PER": {"correct": 1, "incorrect": 1, "missed": 2, "spurious": 2},
    }


def test_tags_in_each_mode():
    both = [
        pair("{PERS Hugo de {LOC Ponte}}, {LOC Sens}", "{PERS Hugo} de {LOC Ponte}, {LOC Sens}")
    ]
    nested, flat, mixed = (tags.tag_scores(both, m) for m in ("nested", "flat", "flat-nested"))
    assert nested["all PERS"] == pytest.approx({"p": 1, "r": 1 / 3, "f": 0.5, "support": 3})
    assert nested["B-LOC"] == {"p": 1, "r": 1, "f": 1, "support": 2}
    assert (flat["B-LOC"]["p"], flat["all"]["r"]) == (0.5, 0.5)
    assert (mixed["L-PERS"]["support"], mixed["I-PERS"]["support"]) == (1, 1)


def test_unseen_names_ignore_case_and_spacing():
    both = pair("{PER Otto\nRufus} {PER Hugo} {PER Gisla}", "Otto\nRufus {PER Hugo} Gisla")
    seen = unseen.forms(pair("{PER OTTO Rufus}"))
    scores = unseen.unseen_scores(both[:1], [judge_labels(both)], seen)
    assert (scores["support"], scores["exact"]["r"]) == (2, 0.5)
    assert span_scores([judge_labels(both)])["support"] == 3
