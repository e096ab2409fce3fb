import pytest
from lxml import etree

from chartula.charter import Mention, make_doc
from chartula.errors import InputError
from chartula.formats import tei, xml
from chartula.formats.options import ReadOptions


def edition(wording, prolog=""):
    return f"{prolog}<TEI><text><body><p>{wording}</p></body></text></TEI>"


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "in.xml").write_bytes(content.encode(encoding))
        return tmp_path / "in.xml"

    return save


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<teiCorpus/>", "tei"),
        ('<record><text xmlns="http://www.tei-c.org/ns/1.0"/></record>', "tei"),
        ('<entry><c:text xmlns:c="http://www.monasterium.net/NS/cei"/></entry>', "cei"),
        ("<text><body><tenor/></body></text>", "cei"),
        ('<PcGts xmlns="urn:any-year"/>', "page"),
        ("<alto/>", "alto"),
    ],
)
def test_kind(saved, content, kind):
    assert xml.kind(saved(content)) == kind


def test_other_xml_needs_its_element_named(saved):
    path = saved("<deeds><deed>do</deed><deed>lego</deed></deeds>")
    with pytest.raises(InputError, match=r"<deeds> is not TEI.*--element"):
        xml.kind(path)
    assert [doc.text for doc in xml.read(path, ReadOptions(element="deed"))] == ["do", "lego"]


@pytest.mark.parametrize("content", ["", "do", "<TEI>\n<p></TEI>", "<TEI>" + "<p>" * 5000])
def test_broken_xml_is_explained(saved, content):
    with pytest.raises(InputError, match="cannot be read as XML"):
        list(xml.read(saved(content)))


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE TEI [<!ENTITY x SYSTEM "{uri}">]>',
        '<!DOCTYPE TEI [<!ENTITY % all SYSTEM "{uri}"> %all;]>',
        '<!DOCTYPE TEI SYSTEM "{uri}">',
    ],
)
def test_no_other_file_is_opened(saved, tmp_path, doctype):
    other = tmp_path / "other.ent"
    other.write_text("secret" if "ENTITY x" in doctype else '<!ENTITY x "secret">')
    with pytest.raises(InputError, match="no other file is opened"):
        list(xml.read(saved(edition("do &x;", doctype.format(uri=other.as_uri())))))


def test_a_dtd_that_is_not_needed_does_no_harm(saved):
    (doc,) = xml.read(saved(edition("do", '<!DOCTYPE TEI SYSTEM "missing.dtd">')))
    assert doc.text == "do"


@pytest.mark.parametrize(("size", "levels", "uses"), [(3, 9, 1), (100_000, 0, 50_000)])
def test_an_entity_bomb_is_refused(saved, size, levels, uses):
    entities = f'<!ENTITY e0 "{"a" * size}">' + "".join(
        f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(levels)
    )
    with pytest.raises(InputError, match="amplification"):
        list(xml.read(saved(edition(f"&e{levels};" * uses, f"<!DOCTYPE TEI [{entities}]>"))))


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1")],
)
def test_encoding_prolog_and_line_ends_survive(saved, tmp_path, declared, encoding):
    prolog = (
        f'<?xml version="1.0" encoding="{declared}"?>\r\n<?xml-model href="a.rng"?>\r\n'
        '<!DOCTYPE TEI [<!ENTITY et "&#x204A;">]>\r\n'
    )
    source = saved(edition("&#x1D504; &et;\r\nRené", prolog) + "<!-- end -->", encoding)
    (doc,) = xml.read(source)
    assert doc.text == "𝔄 ⁊ René"
    tagged, stripped = tmp_path / "tagged.xml", tmp_path / "stripped.xml"
    tei.annotate(source, [make_doc(doc.text, spans=[Mention(4, 8, "PER")])], tagged)
    written = tagged.read_bytes().decode(encoding)
    assert '\r\n<persName resp="urn:chartula">René<' in written
    assert '<?xml-model href="a.rng"?>\r\n<!DOCTYPE TEI [' in written
    xml.strip(tagged, stripped)
    canonical = [etree.tostring(etree.parse(path), method="c14n") for path in (source, stripped)]
    assert canonical[0] == canonical[1]


def test_an_undeclared_encoding_can_be_named(saved):
    path = saved(edition("René"), "cp1252")
    with pytest.raises(InputError, match="--encoding"):
        list(xml.read(path))
    options = ReadOptions(encoding="windows-1252")
    tei.annotate(path, xml.read(path, options), path.with_name("out.xml"), options)
    assert next(xml.read(path.with_name("out.xml"))).text == "René"


def test_noncharacters_in_a_file_never_become_markup(saved, tmp_path):
    source = saved(edition("&#xFDD0;script/&#xFDD1;"))
    before = source.read_bytes()
    with pytest.raises(InputError, match="FDD0"):
        tei.annotate(source, xml.read(source), source)
    assert source.read_bytes() == before
