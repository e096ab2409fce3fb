import pickle
import unicodedata
from itertools import combinations, pairwise

import pytest
from spacy import displacy

import chartula
from chartula.charter import mentions
from chartula.evaluation.metrics import score
from chartula.labels import LABELS, ZONES

TEXT = (
    "Ego Otto, Dei gratia Pataviensis episcopus, notum facio omnibus quod vendidi ecclesie "
    "Sancti Petri unam vineam pro decem libris. Datum Wienne anno Domini MCCXL."
)


def found(doc):
    return [(span.label_, span.text) for span in doc.spans["sc"]]


def test_tags_a_charter(bundled):
    doc = bundled(TEXT)
    assert doc.text == TEXT
    assert found(doc)[:4] == [
        ("ACTOR", "Otto, Dei gratia Pataviensis episcopus"),
        ("PER", "Otto"),
        ("LOC", "Pataviensis"),
        ("TITLE", "episcopus"),
    ]
    assert all(0 < score <= 1 for score in doc.spans["sc"].attrs["scores"])
    assert doc.spans["zones"][-1].label_ == "datatio"
    flat = [(span.label_, span.text) for span in doc.ents]
    assert flat[0] == ("PER", "Otto") and ("MON", "decem libris") in flat
    assert ("NUM", "decem") in set(found(doc)) - set(flat)


def test_knows_the_scheme_and_fits_in_20_mb(bundled):
    cfg = bundled.get_pipe("spans").cfg
    assert (set(cfg["labels"]), set(cfg["zones"])) == (set(LABELS), set(ZONES))
    assert sum(file.stat().st_size for file in chartula.BUNDLED.rglob("*")) < 20e6


def test_is_accurate_on_charters_it_has_not_seen(bundled, sample):
    scores = score((gold, bundled(gold.text)) for gold in sample)
    assert scores["exact"]["f"] > 0.75 and scores["zones"] > 0.8


@pytest.mark.parametrize("text", ["", " ", "\n\t \r\n"])
def test_blank_texts_give_empty_results(bundled, text):
    doc = bundled(text)
    assert (doc.text, len(doc.spans["sc"]), len(doc.spans["zones"]), doc.ents) == (text, 0, 0, ())


def test_spans_nest_and_zones_tile(bundled, sample):
    odd = ["...", "Hugo", "\n Hugo de Ponte \n", "a" * 5000, "\0 😀 \ufffd", "Hugo " * 400]
    for doc in bundled.pipe([*(gold.text for gold in sample), *odd]):
        zones = doc.spans["zones"]
        assert (zones[0].start, zones[-1].end) == (0, len(doc))
        assert all(a.end == b.start and a.label != b.label for a, b in pairwise(zones))
        spans = sorted((span.start, span.end) for span in [*doc.spans["sc"], *zones])
        assert not any(a < c < b < d for (a, b), (c, d) in combinations(spans, 2))


def test_results_do_not_depend_on_the_batch(bundled, sample):
    texts = [gold.text for gold in sample]
    alone = [mentions(bundled(text)) for text in texts]
    assert [mentions(doc) for doc in bundled.pipe(texts[::-1], batch_size=4)] == alone[::-1]


def test_a_long_text_is_tagged_to_its_last_name(bundled):
    doc = bundled(f"{TEXT} " * 400 + "Testes sunt Heinricus et Ulricus.")
    assert found(doc).count(("PER", "Otto")) == 400
    assert found(doc)[-1] == ("PER", "Ulricus")


def test_line_breaks_and_decomposed_accents_change_nothing(bundled, sample):
    def result(text):
        spans = found(bundled(text))
        return [(label, unicodedata.normalize("NFC", words).split()) for label, words in spans]

    for gold in sample:
        assert result(unicodedata.normalize("NFD", gold.text).replace(" ", " \r\n")) == result(
            gold.text
        )


def test_displacy_renders_it_as_it_is(bundled):
    page = displacy.render(bundled(TEXT), style="span", options={"colors": chartula.COLORS})
    assert "ACTOR" in page and chartula.COLORS["ACTOR"] in page


def test_pickles_for_other_processes(bundled):
    assert found(pickle.loads(pickle.dumps(bundled))(TEXT)) == found(bundled(TEXT))
