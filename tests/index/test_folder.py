import csv

import pytest
from lxml import etree

from chartula import InputError
from chartula.index.folder import write_index

TEI = {"t": "http://www.tei-c.org/ns/1.0"}
CHARTERS = [
    ("{ACTOR {PER Hugo} de {LOC Ponte}} in {LOC Patavia} et {LOC Batavis}", 1250, "a"),
    ("{ACTOR {PER Hugoni} de {LOC Ponte}} in {LOC Pattavia} et {LOC Lintza}", 1255, "b"),
    ("{PER Hugo} dat {INS ecclesie {LOC Pataviensi}} in {LOC Lentia}", 1260, "c"),
]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def index(charter, tmp_path):
    """Builds the index after writing rows of merges, and gives the rows of mentions.csv."""

    def build(*merges, charters=CHARTERS):
        if merges:
            (tmp_path / "merges.csv").write_text("\n".join(["move,form,to,heading,note", *merges]))
        write_index([charter(*one) for one in charters], tmp_path)
        return table(tmp_path / "mentions.csv")

    return build


def entries(rows):
    return {row["text"]: row["entry"] for row in rows}


def test_the_tables_and_the_lists_agree(index, charter, tmp_path):
    rows = index()
    texts = {id: charter(markup).text for markup, _, id in CHARTERS}
    assert len(rows) == 12
    assert all(texts[r["charter"]][int(r["start"]) : int(r["end"])] == r["text"] for r in rows)
    listed = {row["entry"]: row for row in table(tmp_path / "entries.csv")}
    assert set(listed) == {row["entry"] for row in rows}
    assert [listed["place-ponte"][key] for key in ("charters", "first_year")] == ["2", "1250"]
    ids = [
        id
        for file, path in (
            ("persons", "listPerson"),
            ("places", "listPlace"),
            ("houses", "listOrg"),
        )
        for id in etree.parse(tmp_path / f"{file}.xml").xpath(
            f"//t:{path}/*/@xml:id", namespaces=TEI
        )
    ]
    assert sorted(ids) == sorted(listed)


def test_the_order_of_the_input_changes_nothing(charter, tmp_path):
    for name, order in (("one", CHARTERS), ("other", CHARTERS[::-1])):
        write_index([charter(*one) for one in order], tmp_path / name)
    for file in ("mentions.csv", "entries.csv", "site/person-1.html"):
        assert (tmp_path / "one" / file).read_bytes() == (tmp_path / "other" / file).read_bytes()


def test_ids_outlive_new_charters_and_edits(index):
    before = {(row["charter"], row["text"]): row["entry"] for row in index()}
    earlier = ("{ACTOR {PER Ugo} de {LOC Ponte}} " + "{LOC Pazzow} " * 30, 1240, "0")
    edited = (CHARTERS[1][0] + " amen", *CHARTERS[1][1:])
    rows = index(charters=[earlier, CHARTERS[0], edited, CHARTERS[2]])
    assert {(row["charter"], row["text"]): row["entry"] for row in rows}.items() > before.items()
    assert entries(rows)["Ugo"] == before["a", "Hugo"]


def test_a_merge_and_a_heading_survive_later_runs(index, tmp_path):
    index()
    index("place-lentia,,place-lintza,Linz")
    written = (tmp_path / "merges.csv").read_bytes()
    rows = index(charters=[*CHARTERS, ("{LOC Lentie}", 1270, "d")])
    merged = [(row["text"], row["heading"]) for row in rows if row["entry"] == "place-lintza"]
    assert merged == [("Lintza", "Linz"), ("Lentia", "Linz"), ("Lentie", "Linz")]
    assert (tmp_path / "merges.csv").read_bytes() == written
    assert entries(index(",,,,undone"))["Lentia"] == "place-lentia"


def test_a_merge_may_name_an_entry_that_was_merged_away(index):
    found = entries(index("place-lentia,,place-lintza", "place-ponte,,place-lentia"))
    assert found["Ponte"] == found["Lentia"] == found["Lintza"] == "place-lintza"


def test_a_merge_follows_an_entry_that_the_rules_have_joined_to_another(index):
    one, other = "{PER Otto Rufus}", "{ACTOR {PER Ottone} {TITLE abbate} de {LOC Salem}}"
    charters = [(one, 1250, "a"), (one, 1251, "b"), (other, 1252, "c"), ("{PER Oddo}", 1253, "d")]
    found = entries(index(charters=charters))
    bridge = ("{ACTOR {PER Otto Rufus} {TITLE abbas} de {LOC Salem}}", 1254, "e")
    rows = index(f"{found['Oddo']},,{found['Ottone']}", charters=[*charters, bridge])
    assert {row["entry"] for row in rows if row["label"] == "PER"} == {found["Otto Rufus"]}


def test_splits_by_spelling_and_by_mention(index):
    hugoni = next(row for row in index() if row["text"] == "Hugoni")
    rows = index("place-patavia,pattauia,new", f"{hugoni['mention']},,new")
    found = entries(rows)
    assert found["Pattavia"] != found["Patavia"] == found["Pataviensi"] == "place-patavia"
    assert len({row["entry"] for row in rows if row["label"] == "PER"}) == 3
    assert entries(index()) == found


def test_rows_with_one_label_make_one_new_entry(index):
    found = entries(index("place-patavia,Pattavia,new x", "place-lintza,,new x"))
    assert found["Pattavia"] == found["Lintza"] != found["Patavia"]


def test_a_name_struck_out_leaves_the_register(index, tmp_path):
    assert entries(index("place-lintza,,none"))["Lintza"] == ""
    assert "Lintza" not in (tmp_path / "places.xml").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_merges_as_a_spreadsheet_saves_them(index, tmp_path, encoding):
    saved = "Move;Form;To;Heading;Note\r\n;;;;\r\nPlace-lentia ;;place-lintza;Línz;\r\n"
    (tmp_path / "merges.csv").write_bytes(saved.encode(encoding))
    assert [row["heading"] for row in index() if row["text"] == "Lentia"] == ["Línz"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Lentia,,place-lintza", "'lentia'"),
        ("place-lentia,,Linz", "'linz'"),
        ("place-lentia", '"to" is empty'),
    ],
)
def test_a_faulty_merge_is_refused_and_the_index_kept(index, tmp_path, row, cause):
    before = index()
    with pytest.raises(InputError, match=f"merges.csv: row 2: .*{cause}"):
        index(row)
    assert table(tmp_path / "mentions.csv") == before


def test_merges_saved_as_a_workbook_are_not_passed_over(index, tmp_path):
    (tmp_path / "merges.xlsx").write_bytes(b"PK")
    with pytest.raises(InputError, match="save it as CSV"):
        index()


def test_a_merge_of_what_is_not_there_is_reported(index, caplog):
    assert entries(index("place-lentia,,place-linz"))["Lentia"] == "place-lentia"
    assert "row 2 of the merges is not applied: these charters have no place-linz" in caplog.text


def test_edits_to_a_generated_table_are_set_aside(index, tmp_path):
    index()
    index()
    assert not (tmp_path / "edited").exists()
    (tmp_path / "entries.csv").write_text("a week of work")
    index()
    assert (tmp_path / "edited" / "1-entries.csv").read_text() == "a week of work"


def test_another_site_is_not_overwritten(index, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="would be replaced"):
        index()
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_withdrawn_charter_leaves_the_site(index, tmp_path):
    index()
    index(charters=CHARTERS[:1])
    assert len(list((tmp_path / "site" / "charters").iterdir())) == 1


def test_awkward_ids_and_names_are_kept_apart_and_stay_text(index, tmp_path, caplog):
    ids = ["../../x", "../../x", "A", "a", "=1+1", "\x01"]
    rows = index(charters=[("{PER =cmd\x02} {LOC 123} {INS ?}", None, id) for id in ids])
    assert len(list((tmp_path / "site" / "charters").iterdir())) == 6
    assert "repeat an id" in caplog.text
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert len(etree.parse(tmp_path / "persons.xml").xpath("//t:person", namespaces=TEI)) == 6
