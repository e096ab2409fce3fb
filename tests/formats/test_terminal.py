import io
import re

import pytest

from chartula.charter import Mention, make_doc
from chartula.formats import terminal

TEXT = "Ego Hugo de\nPonte dono. Datum Rome."
SPANS = [Mention(4, 8, "PER"), Mention(4, 17, "ACTOR"), Mention(12, 17, "LOC")]
ZONES = [Mention(0, 23, "dispositio"), Mention(24, 35, "datatio")]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "44")


def view(doc, stream):
    terminal.write([doc], stream)
    return stream.getvalue()


def test_piped_it_is_plain_with_a_line_for_each_zone():
    assert view(make_doc(TEXT, id="c1", spans=SPANS, zones=ZONES), io.StringIO()) == (
        "# c1\n"
        "dispositio    Ego {ACTOR {PER Hugo} de {LOC Ponte}} dono.\n"
        "datatio       Datum Rome.\n\n"
    )


def test_a_terminal_gets_colour_and_wrapping_and_no_color_only_wrapping(monkeypatch):
    doc = make_doc(TEXT, spans=SPANS, zones=ZONES)
    coloured = view(doc, Terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    plain = view(doc, Terminal())
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert plain.splitlines()[1:3] == [
        "dispositio    Ego {ACTOR {PER Hugo} de",
        "              {LOC Ponte}} dono.",
    ]


def test_control_characters_are_spelled_out():
    bad = "a\x1b[2J\x07\x9b\u202e\x08"
    span = Mention(0, 1, bad)
    shown = view(make_doc(bad, id=bad, spans=[span], zones=[span]), io.StringIO())
    assert shown.replace("\n", "").isprintable()
    assert r"# a\x1b[2J\x07\x9b\u202e\x08" in shown


def test_crossing_spans_are_closed_and_reopened():
    doc = make_doc("a b c", spans=[Mention(0, 3, "X"), Mention(2, 5, "Y")])
    assert view(doc, io.StringIO()) == "# 1\n{X a {Y b}}{Y  c}\n\n"
