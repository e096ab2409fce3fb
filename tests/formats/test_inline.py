import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartula import InputError
from chartula.charter import ZONES_KEY, mentions
from chartula.formats.inline import parse, read
from chartula.formats.options import ReadOptions

FILE = "# a lat\n§dispositio Ego {PER Otto}\ndono.\n\n# b fro\n\nJe {PER Jehan} d'{LOC Oisy}\n"


def found(doc, key="sc"):
    return [(m.label, doc.text[m.start : m.end]) for m in mentions(doc, key)]


def test_nested_spans_and_zones():
    doc = parse("§intitulatio {ACTOR {PER Otto} {TITLE rex}} §datatio Datum {LOC Salem}3.")
    assert doc.text == "Otto rex Datum Salem3."
    assert found(doc) == [
        ("ACTOR", "Otto rex"),
        ("PER", "Otto"),
        ("TITLE", "rex"),
        ("LOC", "Salem"),
    ]
    assert found(doc, ZONES_KEY) == [("intitulatio", "Otto rex"), ("datatio", "Datum Salem3.")]


def test_markup_without_zones_is_not_annotated_for_zones():
    assert ZONES_KEY not in parse("{PER Otto}").spans


def test_a_blank_before_the_closing_brace_stays_outside_the_span():
    doc = parse("{PER Otto }rex")
    assert (doc.text, found(doc)) == ("Otto rex", [("PER", "Otto")])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(*[st.text("ab {}§#\\\n", max_size=8)] * 3)
def test_escaped_text_survives(before, inside, after):
    def escape(text):
        return re.sub(r"[{}§#\\]", r"\\\g<0>", text)

    doc = parse(f"{escape(before)}{{PER x{escape(inside)}x}}{escape(after)}")
    assert doc.text == f"{before}x{inside}x{after}"
    assert found(doc) == [("PER", f"x{inside}x")]


def test_a_label_outside_the_guide_is_kept_and_reported(caplog):
    assert found(parse("{SHIP Nicholas}")) == [("SHIP", "Nicholas")]
    assert "SHIP" in caplog.text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_charters(tmp_path, newline, encoding):
    path = tmp_path / "two.charters"
    path.write_text(FILE, encoding=encoding, newline=newline)
    first, second = read(path)
    assert first.user_data == {"id": "a", "meta": {"lang": "lat"}}
    assert (first.text, second.text) == ("Ego Otto\ndono.", "Je Jehan d'Oisy")
    assert found(second) == [("PER", "Jehan"), ("LOC", "Oisy")]


def test_reading_can_go_on_after_a_bad_charter(tmp_path):
    path = tmp_path / "three.charters"
    path.write_text("# bad lat\n{PER Otto\n" + FILE, encoding="utf-8")
    errors = []
    docs = list(read(path, ReadOptions(on_error=errors.append)))
    assert [doc.user_data["id"] for doc in docs] == ["a", "b"]
    assert [str(error)[:6] for error in errors] == ["line 2"]


def test_annotations_can_be_left_out(tmp_path):
    path = tmp_path / "two.charters"
    path.write_text(FILE, encoding="utf-8")
    assert [len(doc.spans) for doc in read(path, ReadOptions(annotations=False))] == [0, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ego Otto", "no header"),
        (FILE + "# c\nEgo", "line 8: expected a header"),
        (FILE + "{PER Otto", "line 8, at '{PER Otto': this span is never closed"),
        (FILE + "Otto}", "line 8.*no span is open"),
        (FILE + "{Otto rex}", "line 8.*label in capitals"),
        (FILE + "{PER }", "line 8.*no words"),
        (FILE + "§datum Rome", "line 8.*expected one of invocatio"),
        (FILE + "§arenga §datatio Datum", "line 8, at '§arenga.*no words"),
        (FILE + "{LEG ita\n§datatio Datum}", "line 8.*still open at §datatio"),
    ],
)
def test_faults_name_their_line_and_cause(tmp_path, content, message):
    path = tmp_path / "bad.charters"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        list(read(path))
