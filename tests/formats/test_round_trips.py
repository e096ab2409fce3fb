"""Out to each format that keeps spans, and back."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula.charter import Mention, make_doc, mentions
from chartula.formats import brat, conll, label_studio, xmi
from chartula.formats.options import ReadOptions

FORMATS = pytest.mark.parametrize(
    "format", [brat, conll, label_studio, xmi], ids=lambda module: module.__name__
)
WORDS = [
    "Hugo",
    "d'Oisy",
    "𐆐",
    "𝔄b",
    "u\u0366",
    "\uf1ac",
    "#",
    "O",
    "B-X",
    "12",
    "<&>",
    "\\n",
    "=",
    "_",
]
GAPS = [" ", " ", "", "\r\n", "\n", "\n\n", "\t", "  ", "\u00a0", "\u2028", "\r"]


@st.composite
def charters(draw):
    text, words = draw(st.sampled_from(["", " ", "\r\n"])), []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=10)):
        words.append((len(text), len(text) + len(word)))
        text += word + draw(st.sampled_from(GAPS))

    def group(labels, least):
        word = st.sampled_from(words)
        drawn = st.lists(st.tuples(word, word, st.sampled_from(labels)), min_size=least, max_size=6)
        return [Mention(min(a, b)[0], max(a, b)[1], label) for a, b, label in draw(drawn)]

    id = draw(st.sampled_from(["a", "A", "../é x", "con", 7, "x\ny"]))
    spans, zones = group(["PER", "LOC", "ACTOR", "own-label"], 0), group(["arenga", "datatio"], 1)
    return make_doc(text, id=id, meta={"lang": "là", "n": [1]}, spans=spans, zones=zones)


def facts(doc):
    return repr((doc.text, doc.user_data, sorted(mentions(doc)), sorted(mentions(doc, "zones"))))


@FORMATS
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(docs=st.lists(charters(), min_size=1, max_size=3))
def test_text_ids_and_offsets_come_back(format, docs):
    with tempfile.TemporaryDirectory() as folder:
        format.write(iter(docs), path := Path(folder, "out"))
        assert sorted(map(facts, format.read(path))) == sorted(map(facts, docs))


@FORMATS
def test_an_empty_charter_and_no_charter(format, tmp_path):
    format.write([make_doc("", id="void")], tmp_path / "one")
    assert [(d.text, d.user_data["id"]) for d in format.read(tmp_path / "one")] == [("", "void")]
    format.write([], tmp_path / "none")
    assert list(format.read(tmp_path / "none")) == []


@FORMATS
def test_annotations_can_be_left_out(format, tmp_path):
    format.write([make_doc("Ego Hugo", spans=[Mention(4, 8, "PER")])], tmp_path / "out")
    [doc] = format.read(tmp_path / "out", ReadOptions(annotations=False))
    assert doc.text == "Ego Hugo" and not doc.spans
