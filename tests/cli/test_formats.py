"""Every format, through the command."""

import json
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import etree

from chartula.formats import WRITERS

RECORD = {
    "id": "first",
    "text": "ego Hugo de Ponte dedi",
    "spans": [{"start": 4, "end": 8, "label": "PER"}, {"start": 12, "end": 17, "label": "PER"}],
}
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>Acts</title></titleStmt></fileDesc></teiHeader>
<text><body><!-- kept --><p>ego Hugo dedi</p></body></text></TEI>"""
CEI = """<text xmlns="http://www.monasterium.net/NS/cei" type="charter"><body><!-- kept -->
<tenor>ego Hugo dedi</tenor></body></text>"""
PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
<Page><!-- kept --><TextRegion id="r">{}</TextRegion></Page></PcGts>"""
LINE = '<TextLine id="l"><TextEquiv><Unicode>ego Hugo dedi</Unicode></TextEquiv></TextLine>'
WORD = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<body><p><r><t>ego Hugo de Ponte dedi</t></r></p></body></document>"""
EDITIONS = {
    "a.xml": TEI,
    "b.cei.xml": CEI,
    "page/1.xml": PAGE.format(LINE),
    "page/2.xml": PAGE.format(""),
}


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps({"id": RECORD["id"], "text": RECORD["text"]}))
    return path


@pytest.fixture
def editions(tmp_path):
    (tmp_path / "in/page").mkdir(parents=True)
    for name, content in EDITIONS.items():
        (tmp_path / "in" / name).write_text(content)


def canonical(path):
    return etree.tostring(etree.parse(path), method="c14n")


@pytest.mark.parametrize(
    "format", ["jsonl", "xml", "tei", "cei", "conll", "docbin", "label-studio", "xmi", "brat"]
)
def test_what_is_tagged_reads_back(format, tag, run, source):
    if format == "xmi":
        pytest.importorskip("cassis")
    output = f"out{WRITERS[format]}"
    assert tag(source, "--to", format, "-o", output)[0] == 0
    status, out, _ = run("convert", output)
    record = json.loads(out)
    assert status == 0
    assert {key: record[key] for key in RECORD} == RECORD


@pytest.mark.parametrize(
    ("name", "part"),
    [("a.csv", b",Ponte,"), ("a.tsv", b"\tPonte\t"), ("a.xlsx", b"xl/"), ("a.html", b"<main>")],
)
def test_the_suffix_names_the_format(name, part, tag, source):
    assert tag(source, "-o", name)[0] == 0
    assert part in Path(name).read_bytes()


def test_office_files_are_read_from_a_folder(tag):
    Path("in").mkdir()
    Path("in/a.csv").write_text("id;text\nfirst;ego Hugo de Ponte dedi\n")
    book = openpyxl.Workbook()
    for row in ["id", "text"], ["first", RECORD["text"]]:
        book.active.append(row)
    book.save("in/b.xlsx")
    with ZipFile("in/c.docx", "w") as archive:
        archive.writestr("word/document.xml", WORD)
    status, out, _ = tag("in", "--to", "jsonl")
    assert status == 0
    assert [json.loads(line)["spans"] for line in out.splitlines()] == [RECORD["spans"]] * 3


def test_label_studio_gets_its_config(tag, source):
    tag(source, "--to", "label-studio", "-o", "tasks.json")
    assert "<View" in Path("tasks.labelling.xml").read_text()


@pytest.mark.usefixtures("editions")
def test_a_folder_of_editions_is_tagged_in_place_and_stripped(tag, run):
    Path("in/broken.xml").write_text(TEI[:-20])
    status, _, err = tag("in", "--to", "xml", "-o", "out")
    assert status == 1 and "broken.xml: " in err
    assert {path.relative_to("out").as_posix() for path in Path("out").rglob("*.xml")} == {
        *EDITIONS
    }
    for name, mark in ("a.xml", "persName"), ("b.cei.xml", "persName"), ("page/1.xml", "person"):
        assert mark in Path("out", name).read_text()
    assert run("convert", "out", "--strip", "-o", "back")[0] == 0
    for name in EDITIONS:
        assert canonical(f"back/{name}") == canonical(f"in/{name}")


@pytest.mark.usefixtures("editions")
def test_editions_are_not_merged_into_one_file(tag):
    status, _, err = tag("in", "-o", "out.xml")
    assert status == 1 and "give -o a folder" in err


@pytest.mark.usefixtures("editions")
def test_a_file_of_the_wrong_kind_costs_only_itself(tag):
    status, _, err = tag("in", "--to", "page", "-o", "out")
    assert status == 1 and "a.xml: --to page only" in err
    assert sorted(map(str, Path("out").rglob("*.xml"))) == ["out/page/1.xml", "out/page/2.xml"]
