from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from chartula import InputError
from chartula.formats import docx

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = {"Titre1": "heading 1", "Appel": "footnote reference", "TM1": "toc 1"}


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


@pytest.fixture
def read(tmp_path):
    def read(*body, prolog=""):
        link = '<Relationships><Relationship Type="x/{}" Target="{}"/></Relationships>'
        styles = "".join(
            f'<w:style w:styleId="{id}"><w:name w:val="{name}"/></w:style>'
            for id, name in STYLES.items()
        )
        document = f"{prolog}<w:document {W}><w:body>{''.join(body)}</w:body></w:document>"
        with ZipFile(tmp_path / "acts.docx", "w", ZIP_DEFLATED) as archive:
            archive.writestr("_rels/.rels", link.format("officeDocument", "/word/document2.xml"))
            archive.writestr("word/_rels/document2.xml.rels", link.format("styles", "styles.xml"))
            archive.writestr("word/styles.xml", f"<w:styles {W}>{styles}</w:styles>")
            archive.writestr("word/document2.xml", document)
        docs = docx.read(tmp_path / "acts.docx")
        return [(doc.user_data["id"], doc.text, doc.user_data["meta"]) for doc in docs]

    return read


def test_only_the_wording_is_read(read):
    first = paragraph(
        run("Ego Hu") + "<w:r><w:softHyphen/></w:r>" + run("go", '<w:vanish w:val="0"/>'),
        '<w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>a</w:t></w:r>',
        run("12", '<w:rStyle w:val="Appel"/>') + run("hidden", "<w:vanish/>"),
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:del><w:r><w:tab/></w:r></w:del>",
        f"<w:ins>{run(' de ')}</w:ins><w:r><w:instrText>XE Ponte</w:instrText></w:r>",
        f"<w:hyperlink>{run('Saint')}</w:hyperlink><w:r><w:noBreakHyphen/></w:r>{run('Omer')}",
        "<w:r><w:br/><w:t>𐆐</w:t><w:tab/><w:t>M</w:t></w:r>",
        run("o", '<w:vertAlign w:val="superscript"/>'),
    )
    cell = f"<w:tbl><w:tr><w:tc>{paragraph(run('Testes'))}</w:tc></w:tr></w:tbl>"
    assert read(first, cell) == [("acts", "Ego Hugo de Saint-Omer\n𐆐\tMo\nTestes", {})]


def test_headings_divide_charters(read):
    lines = [("1 … 3", "TM1"), ("No. 1", "Titre1"), ("Ego", ""), ("No. 2", "Titre1"), ("Nos", "")]
    assert read(*(paragraph(run(text), style=style) for text, style in lines)) == [
        ("acts-1", "Ego", {"heading": "No. 1"}),
        ("acts-2", "Nos", {"heading": "No. 2"}),
    ]
    assert read(paragraph(run("Ego"), style="Titre1")) == [("acts", "Ego", {})]


def test_a_text_box_is_left_out_and_told(read, caplog):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph(run('aside'))}</w:txbxContent></w:pict></w:r>"
    assert read(paragraph(run("Ego"), box))[0][1] == "Ego"
    assert "text boxes" in caplog.text


def test_bad_files_get_their_cause(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="DOCTYPE"):
        read(paragraph(run("&e;")), prolog='<!DOCTYPE d [<!ENTITY e SYSTEM "acts.docx">]>')
    with pytest.raises(InputError, match="damaged"):
        read("<w:p>")
    monkeypatch.setattr(docx, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(" " * 2_000_000)
    (tmp_path / "old.docx").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match="not a Word file"):
        list(docx.read(tmp_path / "old.docx"))
