import random
from collections import Counter

import pytest

from chartula.charter import mentions
from chartula.evaluation.splits import SHARES, excerpt, sentence_bounds, stratified
from chartula.formats.inline import parse


def test_sentences_keep_abbreviations_and_spans_whole():
    markup = "Ego {PER H}. Rufus dedi. {LEG Nulli liceat. Si quis} fecerit. - Datum {LOC Rome} X."
    doc = parse(f"§dispositio {markup}", id="a")
    sentences = [excerpt(doc, *bounds) for bounds in sentence_bounds(doc)]
    assert [s.text[:5] for s in sentences] == ["Ego H", "Nulli", "- Dat"]
    assert " ".join(s.text for s in sentences) == doc.text
    assert [span.text for s in sentences for span in s.spans["sc"]] == [
        span.text for span in doc.spans["sc"]
    ]
    assert sentences[1].user_data == {"id": "a#19", "meta": {"charter": "a"}}
    assert "zones" not in sentences[1].spans


def test_a_stratified_split_has_the_papers_sizes_and_shares_each_label():
    rng = random.Random(0)
    rates = {"PER": 0.9, "LOC": 0.5, "MON": 0.07, "NAT": 0.04}
    markups = (
        "et" + "".join(f" {{{x} a}}" for x in rates if rng.random() < rates[x]) for _ in range(458)
    )
    units = [[parse(markup)] for markup in markups]
    parts = stratified(units, 42)
    assert [len(docs) for docs in parts.values()] == [298, 69, 91]
    assert len({id(doc) for docs in parts.values() for doc in docs}) == 458
    counts = {p: Counter(span.label for doc in parts[p] for span in mentions(doc)) for p in parts}
    for label, total in sum(counts.values(), Counter()).items():
        for part, share in SHARES.items():
            assert counts[part][label] == pytest.approx(share * total, abs=1.5, rel=0.05)
    assert parts == stratified(units, 42) != stratified(units, 43)
