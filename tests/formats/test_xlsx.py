from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from chartula import InputError
from chartula.charter import Mention, make_doc
from chartula.formats import xlsx


@pytest.fixture
def path(tmp_path):
    return tmp_path / "acts.xlsx"


def save(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def edit(path, old, new):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in data for data in parts.values())
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data.replace(old, new))


def read(path):
    return [(doc.user_data["id"], doc.text, doc.user_data["meta"]) for doc in xlsx.read(path)]


def test_every_sheet_with_wording_is_read(path, caplog):
    first = [
        ["A title"],
        [],
        [None, "ID", "Text", "seen"],
        [],
        [None, 1.0, "Ego", datetime(2001, 2, 3)],
    ]
    save(path, notes=[["about"]], first=first, second=[["tenor"], ["a_x000D_\nb", "aside"]])
    assert read(path) == [
        ("1", "Ego", {"seen": "2001-02-03"}),
        ("acts-second-1", "a\nb", {"column 2": "aside"}),
    ]
    assert "'notes' skipped" in caplog.text


def test_a_formula_gives_its_result_or_else_its_text(path):
    save(path, acts=[["text"], ["=A9"], ["= Ego Hugo"]])
    edit(path, b'<c r="A2"><f>A9</f><v></v>', b'<c r="A2" t="str"><f>A9</f><v>Datum</v>')
    assert [text for _, text, _ in read(path)] == ["Datum", "= Ego Hugo"]


def test_wrongly_stated_dimensions_cut_nothing(path):
    save(path, acts=[["id", "text"], ["a", "Ego"]])
    edit(path, b'ref="A1:B2"', b'ref="A1:A1"')
    assert read(path) == [("a", "Ego", {})]


def test_bad_workbooks_get_their_cause(path, monkeypatch):
    save(path, acts=[["id", "body"], ["a", "Ego"]])
    with pytest.raises(InputError, match=r"'body'.*--column"):
        read(path)
    save(path, acts=[["id", "text"], ["a", None]])
    with pytest.raises(InputError, match="empty in every row"):
        read(path)
    edit(path, b"</sheetData>", b" " * 2_000_000)
    with pytest.raises(InputError, match="damaged"):
        read(path)
    monkeypatch.setattr(xlsx, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match="more than 1 MB"):
        read(path)
    path.write_text("id,text")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read(path)


def test_an_external_entity_is_not_read(path, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    save(path, acts=[["text"], ["WORDING"]])
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'.encode()
    edit(path, b"WORDING", b"&e;")
    edit(path, b"<worksheet ", doctype + b"<worksheet ")
    with pytest.raises(InputError, match="entity"):
        read(path)


def test_text_stays_text_and_numbers_are_numbers(path):
    text = "=1+1 <b>&\x01 _x0041_ 𐆐"
    xlsx.write([make_doc(text, id="=A1", spans=[Mention(0, len(text), "LEG", 0.5)])], path)
    header, row = openpyxl.load_workbook(path).active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert openpyxl.utils.escape.unescape(cells["mention"].value) == text
    assert cells["mention"].data_type == cells["id"].data_type == "s"
    assert (cells["end"].value, cells["score"].value) == (len(text), 0.5)


@pytest.mark.parametrize("count", [0, 2, 5])
def test_rows_past_a_sheets_limit_go_to_the_next(path, monkeypatch, count):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    xlsx.write_rows(["n"], ([n] for n in range(count)), path)
    sheets = [[n for (n,) in sheet.values] for sheet in openpyxl.load_workbook(path)]
    assert sheets == {0: [["n"]], 2: [["n", 0, 1]], 5: [["n", 0, 1], ["n", 2, 3], ["n", 4]]}[count]


def test_a_cell_too_long_for_excel_is_refused(path):
    with pytest.raises(InputError, match="CSV"):
        xlsx.write_rows(["text"], [["a" * 40_000]], path)
