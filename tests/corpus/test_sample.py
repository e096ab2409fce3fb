from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from chartula.charter import ZONES_KEY, mentions, misaligned
from chartula.formats import inline
from chartula.labels import LABELS, SELF_NESTING, ZONES

SAMPLE = Path(__file__).parents[2] / "corpus" / "sample"


@pytest.fixture(scope="module")
def splits():
    return {
        name: list(inline.read(SAMPLE / f"{name}.charters")) for name in ("train", "dev", "test")
    }


@pytest.fixture(scope="module")
def docs(splits):
    return [doc for split in splits.values() for doc in split]


def test_charters_are_distinct_and_of_a_usual_length(docs):
    assert (
        len({doc.user_data["id"] for doc in docs}) == len({doc.text for doc in docs}) == len(docs)
    )
    assert len(docs) >= 48
    assert [doc.user_data["id"] for doc in docs if not 90 <= len(doc.text.split()) <= 250] == []


@pytest.mark.parametrize(("name", "at_least"), [("train", 4), ("dev", 1), ("test", 1)])
def test_each_split_has_every_language_label_and_zone(splits, name, at_least):
    counts = Counter()
    for doc in splits[name]:
        counts[doc.user_data["meta"]["lang"]] += 1
        counts.update(mention.label for mention in mentions(doc) + mentions(doc, ZONES_KEY))
    assert counts.keys() == {"lat", "fro", "osp", *LABELS, *ZONES}
    assert min(counts.values()) >= at_least


def test_spans_have_the_edges_that_the_guide_sets(docs):
    for doc in docs:
        assert misaligned(doc) == []
        for span in doc.spans["sc"]:
            assert span.text[0].isalnum() and span.text[-1].isalnum(), span.text
            assert len(span.text.split()) <= 80, span.text


def test_spans_nest_as_the_guide_allows(docs):
    for doc in docs:
        for outer, inner in combinations(doc.spans["sc"], 2):
            if inner.start < outer.end:
                assert outer.label_ != "DAT", outer.text
                assert outer.label_ != "MON" or inner.label_ == "NUM", outer.text
                assert outer.label_ != inner.label_ or outer.label_ in SELF_NESTING, outer.text


def test_an_actor_is_a_name_and_more(docs):
    for doc in docs:
        names = [span for span in doc.spans["sc"] if span.label_ == "PER"]
        for actor in (span for span in doc.spans["sc"] if span.label_ == "ACTOR"):
            inside = [name for name in names if actor.start <= name.start < actor.end]
            assert inside and len(inside[0]) < len(actor), actor.text


def test_zones_cover_the_text(docs):
    for doc in docs:
        assert " ".join(zone.text for zone in doc.spans[ZONES_KEY]) == doc.text
