import random

import spacy
from spacy.tokens import DocBin

from chartula.formats.inline import parse
from chartula.training.corpus import TrainingStream, labelled
from chartula.training.noise import Noise, respelled, unpunctuated


def words(charter):
    return [charter.text[span.start : span.end] for span in charter.spans]


def test_spans_follow_their_words():
    charter = labelled(parse("Ego, {ACTOR {PER H}.de {LOC Straße}}, {TITLE miles}."))
    noisy = respelled(unpunctuated(charter), str.upper)
    assert noisy.text == "EGO H DE STRASSE MILES"
    assert sorted(words(noisy)) == ["H", "H DE STRASSE", "MILES", "STRASSE"]


def test_noise_loses_no_span(sample):
    rng = random.Random(0)
    for charter in [labelled(doc) for doc in sample] * 10:
        noisy = Noise(share=1.0)(charter, rng)
        assert [span.label for span in noisy.spans] == [span.label for span in charter.spans]
        assert len(noisy.zones) == len(charter.zones)


def test_an_epoch_mixes_silver_in_and_shows_rare_labels_early(tmp_path):
    DocBin(docs=[parse("{PER Hugo}")] * 199 + [parse("{NAT Sena}")]).to_disk(tmp_path / "gold")
    DocBin(docs=[parse("{PER Odo}")]).to_disk(tmp_path / "silver")
    stream = TrainingStream(tmp_path / "gold", Noise(share=0), tmp_path / "silver", 0.5)
    texts = [example.text for example in stream(spacy.blank("xx"))]
    assert (texts.count("Hugo"), texts.count("Odo")) == (199, 100)
    assert "Sena" in texts[:2]
