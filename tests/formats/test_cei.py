import re

import pytest

from chartula.charter import Mention, make_doc, mentions
from chartula.errors import InputError
from chartula.formats import cei


@pytest.fixture
def entry(tmp_path):
    def save(tenor, description=""):
        path = tmp_path / "entry.xml"
        path.write_text(
            '<a:entry xmlns:a="http://www.w3.org/2005/Atom"><a:id>tag:archive/7</a:id><a:content>'
            '<text xmlns="http://www.monasterium.net/NS/cei" type="charter"><body>'
            f'<idno id="7">No. 7</idno><chDesc>{description}</chDesc><tenor>{tenor}</tenor></body>'
            "<back><persName>Index</persName></back></text></a:content></a:entry>",
            encoding="utf-8",
        )
        return path

    return save


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Otto<sup>b) </sup>Heinricus<sup>c)</sup>.", "Otto Heinricus."),
        ("C<sup>o</sup>unradus", "Counradus"),
        ("ul<damage>timo</damage> <del>non</del>do<note>sic</note>", "ultimo do"),
        ("Wienne,<lb/>vnd", "Wienne, vnd"),
        ("<invocatio>Amen</invocatio><intitulatio>Otto</intitulatio>", "Amen Otto"),
        ("<pTenor>do</pTenor><pTenor><index>vineam</index></pTenor>", "do\nvineam"),
    ],
)
def test_wording(entry, markup, text):
    assert [doc.text for doc in cei.read(entry(markup))] == [text]


@pytest.mark.parametrize(
    ("element", "date"),
    [
        ('<date value="9730511"/>', "0973-05-11"),
        ('<date value="12019999"/>', "1201"),
        ('<dateRange from="12010101" to="12010101"/>', "1201-01-01"),
        ('<dateRange from="12010199" to="12029999"/>', "1201-01/1202"),
        ('<date value="99999999">undated</date>', "undated"),
    ],
)
def test_id_and_metadata(entry, element, date):
    issued = f"<abstract>A gift.</abstract><issued><placeName>Linz</placeName>{element}</issued>"
    (doc,) = cei.read(entry("do", issued))
    meta = {"idno": "No. 7", "date": date, "place": "Linz", "abstract": "A gift."}
    assert doc.user_data == {"id": "tag:archive/7", "meta": meta}


def test_an_empty_tenor_is_an_error(entry):
    with pytest.raises(InputError, match="no wording in the tenor"):
        list(cei.read(entry(" ")))


def test_the_editors_tags_become_spans(entry):
    tenor = "<protocol><intitulatio> <persName>Otto <rolename>dux</rolename></persName>"
    (doc,) = cei.read(entry(f"{tenor}</intitulatio></protocol><apprecatio>Amen</apprecatio>"))
    assert [m[:3] for m in mentions(doc)] == [(0, 8, "PER"), (5, 8, "TITLE")]
    assert [m[:3] for m in mentions(doc, "zones")] == [(0, 8, "intitulatio"), (9, 13, "apprecatio")]


@pytest.mark.parametrize(
    ("markup", "spans", "expected"),
    [
        ("Otto dux", {"TITLE": "dux"}, "Otto <index>dux</index>"),
        (
            "Otto dux",
            {"ACTOR": "Otto dux", "TITLE": "dux"},
            "<persName>Otto <rolename>dux</rolename></persName>",
        ),
        (
            "II hube",
            {"EST": "II hube", "NUM": "II", "MEA": "hube"},
            "<measure><num>II</num> <index>hube</index></measure>",
        ),
        (
            "sub Ottone",
            {"TIM": "sub Ottone", "PER": "Ottone"},
            "<setPhrase>sub <persName>Ottone</persName></setPhrase>",
        ),
        (
            "<sanctio>si Otto</sanctio>",
            {"LEG": "si Otto", "PER": "Otto"},
            "<sanctio><?>si <persName>Otto</persName><?></sanctio>",
        ),
        ("<expan>Otto dux</expan>", {"PER": "Otto"}, "<expan><?>Otto<?> dux</expan>"),
        ("<expan>Otto</expan>", {"PER": "Otto"}, "<persName><expan>Otto</expan></persName>"),
        ("I<sup>o</sup>", {"NUM": "Io"}, "<?>I<sup>o</sup><?>"),
    ],
)
def test_each_tag_is_an_element_that_the_schema_allows_there(entry, markup, spans, expected):
    source = entry(markup)
    text = next(cei.read(source)).text
    ours = [Mention(text.index(s), text.index(s) + len(s), label) for label, s in spans.items()]
    path = source.with_name("tagged.xml")
    cei.annotate(source, [make_doc(text, spans=ours)], path)
    tenor = re.search("<tenor>(.*)</tenor>", path.read_text())[1]
    assert re.sub(r' \w+="[^"]*"|chartula|\?(?=>)', "", tenor) == expected
    assert mentions(next(cei.read(path))) == ours


def test_marks_use_only_attributes_that_the_schema_allows(entry):
    source = entry("<hi>Ego Otto</hi> Rufus II")
    doc = make_doc(
        "Ego Otto Rufus II", spans=[Mention(4, 14, "PER", 0.5), Mention(15, 17, "NUM", 1)]
    )
    cei.annotate(source, [doc], source.with_name("tagged.xml"))
    assert (
        '<persName id="chartula-1" n="resp:chartula cert:0.5 next:chartula-2" certainty="0.5">Otto'
        '</persName></hi> <persName id="chartula-2" n="resp:chartula cert:0.5" certainty="0.5">'
        'Rufus</persName> <num n="resp:chartula cert:1.0">II</num>'
    ) in source.with_name("tagged.xml").read_text()
