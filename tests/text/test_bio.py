from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula.text import bio

ANY_SPANS = st.lists(
    st.tuples(st.integers(0, 9), st.integers(1, 4), st.sampled_from(["PERS", "LOC", "ORG"])).map(
        lambda drawn: (drawn[0], drawn[0] + drawn[1], drawn[2])
    ),
    max_size=8,
)
LENGTH = 13
quick = settings(derandomize=True, deadline=None, database=None)


def is_valid(tags):
    return all(bio.may_follow(*pair) for pair in pairwise([bio.OUTSIDE, *tags]))


@pytest.mark.parametrize(
    ("mode", "columns"),
    [
        ("nested", ["O B-PERS I-PERS I-PERS O O", "O O O B-LOC O B-LOC"]),
        ("flat", ["O B-PERS I-PERS I-PERS O B-LOC"]),
        ("flat-nested", ["O B-PERS I-PERS L-PERS O B-LOC"]),
    ],
)
def test_a_by_name_in_each_mode(mode, columns):
    # frater Odo de Valle prior Cluniacensis
    spans = [(1, 4, "PERS"), (3, 4, "LOC"), (5, 6, "LOC")]
    assert bio.to_tags(spans, 6, mode) == [column.split() for column in columns]


@pytest.mark.parametrize("mode", bio.MODES)
def test_all_that_a_mode_can_express_comes_back(mode):
    """Every valid tagging of five tokens, so every set of spans that the mode can hold."""
    valid = [[list(t) for t in product(tags, repeat=5) if is_valid(t)] for tags in bio.MODES[mode]]
    for columns in product(*valid):
        assert bio.to_tags(bio.to_spans(columns), 5, mode) == list(columns)


@quick
@given(ANY_SPANS, st.sampled_from(list(bio.MODES)))
def test_any_spans_give_valid_tags_and_no_invented_span(spans, mode):
    columns = bio.to_tags(spans, LENGTH, mode)
    for column, tags in zip(columns, bio.MODES[mode], strict=True):
        assert is_valid(column) and set(column) <= set(tags) and len(column) == LENGTH
    kept = bio.to_spans(columns)
    assert set(kept) <= set(spans)
    assert bio.to_spans(bio.to_tags(kept, LENGTH, mode)) == kept


@quick
@given(ANY_SPANS)
def test_layers_hold_any_spans(spans):
    columns = [bio.encode(layer, LENGTH) for layer in bio.layers(spans)]
    assert sorted(bio.to_spans(columns)) == sorted(spans)


def test_a_stray_inside_tag_begins_a_span():
    tags = ["I-PER", "I-PER", "B-PER", "I-LOC", "O", "I-LOC"]
    assert bio.decode(tags) == [(0, 2, "PER"), (2, 3, "PER"), (3, 4, "LOC"), (5, 6, "LOC")]


def test_an_unknown_mode_is_refused():
    with pytest.raises(ValueError, match="flat-nested"):
        bio.to_tags([], 0, "deep")
