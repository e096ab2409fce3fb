from xml.sax.saxutils import escape

import pytest
from lxml import etree

from chartula.charter import Mention, make_doc, mentions
from chartula.formats import page


def line(text, custom=None, points="0,0"):
    attribute = "" if custom is None else f' custom="{custom}"'
    equivalent = f"<TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv>"
    return f'<TextLine{attribute}><Coords points="{points}"/>{equivalent}</TextLine>'


def region(*lines, attributes=""):
    repeated = "<TextEquiv><Unicode>once more</Unicode></TextEquiv>"
    return f"<TextRegion {attributes}>{''.join(lines)}{repeated}</TextRegion>"


@pytest.fixture
def saved(tmp_path):
    def save(*parts):
        path = tmp_path / "f1.xml"
        path.write_text(
            '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">'
            f'<Page imageFilename="f1.jpg">{"".join(parts)}</Page></PcGts>',
            encoding="utf-8",
        )
        return path

    return save


def customs(path):
    return [line.get("custom") for line in etree.parse(path).iter("{*}TextLine")]


def test_regions_and_lines_come_in_reading_order_without_margins(saved):
    order = "".join(f'<RegionRefIndexed index="{i}" regionRef="{id}"/>' for i, id in ["1a", "0b"])
    lines = line("nachus", "readingOrder {index:10;}"), line("Ego mo¬", "readingOrder {index:9;}")
    (doc,) = page.read(
        saved(
            f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>",
            region(line("do"), line(""), line("vineam"), attributes='id="a"'),
            region(*lines, attributes='id="b"'),
            region(line("12"), attributes='type="page-number"'),
            region(line("Nota"), attributes='custom="structure {type:marginalia;}"'),
            region(),
        )
    )
    assert doc.text == "Ego monachus\ndo vineam\nonce more"
    assert doc.user_data == {"id": "f1", "meta": {"image": "f1.jpg"}}


def test_a_drop_capital_begins_the_nearest_line(saved):
    body = region(line("Amen.", points="50,10"), line("etrus do", points="90,100 400,130"))
    initial = region(line("P", points="50,95 88,200"), attributes='type="drop-capital"')
    assert next(page.read(saved(body, initial))).text == "Amen.\nPetrus do"


def test_transkribus_tags_become_spans(saved):
    first = "abbrev {offset:3; length:3; expansion:dominus\\u0020noster;} "
    first += "person {offset:7; length:3; continued:true;}"
    second = "person {offset:0; length:2; continued:true;} place {offset:10; length:4;} "
    second += "textStyle {offset:3; length:3; strikethrough:true;} unclear {offset:0; length:2;}"
    (doc,) = page.read(saved(region(line("𝔄 dns Hu-", first), line("go rex de Bray", second))))
    assert doc.text == "𝔄 dominus noster Hugo de Bray"
    spans = [(m.label, doc.text[m.start : m.end]) for m in mentions(doc)]
    assert spans == [("PER", "Hugo"), ("LOC", "Bray")]


def test_tags_continue_over_lines_read_back_and_strip(saved, tmp_path):
    source = saved(
        region(line("𝔄 Hu-", "readingOrder {index:0;}"), line(" go re\u0301x", ""), line("do"))
    )
    spans = [Mention(2, 11, "ACTOR", 0.5), Mention(2, 6, "PER", 1.0), Mention(12, 14, "a; b}")]
    doc = make_doc("𝔄 Hugo re\u0301x do", spans=spans, zones=[Mention(0, 14, "dispositio")])
    once, twice, stripped = (tmp_path / name for name in "abc")
    page.annotate(source, [doc], once)
    tail = "continued:true; link:3; cert:1.0; resp:chartula;}"
    assert customs(once)[0].endswith(f"person {{offset:3; length:3; {tail}")
    assert customs(once)[1].endswith(f"person {{offset:1; length:2; {tail}")
    (back,) = page.read(once)
    assert (mentions(back), mentions(back, "zones")) == (spans, mentions(doc, "zones"))
    page.annotate(once, [back], twice)
    assert twice.read_bytes() == once.read_bytes()
    page.strip(once, stripped)
    assert customs(stripped) == ["readingOrder {index:0;}", "", None]


def test_the_editors_tags_are_not_doubled(saved, tmp_path):
    source = saved(region(line("Hugo Rufus", "person {offset:0; length:10;}")))
    page.annotate(source, [make_doc("Hugo Rufus", spans=[Mention(0, 4, "PER")])], tmp_path / "out")
    assert customs(tmp_path / "out") == customs(source)


def test_a_blank_page_is_reported(saved, caplog):
    assert list(page.read(saved())) == []
    assert "has no text" in caplog.text
