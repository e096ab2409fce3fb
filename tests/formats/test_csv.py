import csv as stdlib_csv

import pytest

from chartula import InputError
from chartula.charter import Mention, make_doc
from chartula.formats import csv
from chartula.formats.options import ReadOptions

CLEAN = 'id,text,place\n007,"Ego Hugo, comes;\n""dono"".",Liège\n8,Datum Rome,\n'
CHARTERS = [("007", 'Ego Hugo, comes;\n"dono".', ["Liège"]), ("8", "Datum Rome", [])]


def separated(sign):
    return CLEAN.replace(", ", "\0").replace(",", sign).replace("\0", ", ")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "acts.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        docs = csv.read(path, ReadOptions(**options))
        return [(d.user_data["id"], d.text, list(d.user_data["meta"].values())) for d in docs]

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        separated(";"),
        separated("|"),
        "sep=;\n" + separated(";"),
        separated("\t").encode("utf-16"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Charters of Liège, 1200; a list\n\n" + CLEAN,
        "Transcription;;\n;;\n" + separated(";"),
        CLEAN.replace("\n8", "\n\n,,\n8") + ",,\n\n",
        CLEAN.replace("id,text", " ID , Text "),
        CLEAN.replace("\n8", "\nid,text,place\n8"),
        CLEAN.replace("Rome,\n", "Rome"),
    ],
)
def test_a_table_as_people_save_it(read, saved):
    assert read(saved) == CHARTERS


def test_one_column_is_not_cut_at_its_commas(read):
    assert read("text\nEgo Hugo, comes; dono\n") == [("acts-1", "Ego Hugo, comes; dono", [])]


def test_options_name_columns_and_encoding(read):
    saved = "Cote;Corps de l'acte\nA 1;Liège\n".encode("cp1252")
    found = read(saved, column="corps de l'acte", id_column="COTE", encoding="windows-1252")
    assert found == [("A 1", "Liège", [])]


def test_a_long_cell_and_a_row_without_wording_are_kept(read):
    long = "Hugo " * 40_000
    assert read(f"id,text\na,\nb,{long}\n") == [("a", "", []), ("b", long, [])]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "no column is headed 'text'"),
        ("id;body\n1;Ego\n", r"found: 'id', 'body'.*--column"),
        ("id,text\n", "no rows"),
        ("id,text,date,\ntag:a,,Ego Hugo dono,1\n", "'text' is empty in every row.*'date'"),
        ("text,Text\na,b\n", "several columns"),
        ("id,text\n1,Ego Hugo, comes\n", "row 2 has more cells"),
        ('id,text\n1,"Ego\n2,Datum\n', "row 2.*quotation mark"),
        ("text\nLiège\n".encode("cp1252"), "line 2 is not utf-8"),
    ],
)
def test_a_doubtful_table_gets_its_cause(read, saved, cause):
    with pytest.raises(InputError, match=cause):
        read(saved)


def test_reading_can_go_on_after_a_bad_row(read):
    faults = []
    assert read("id,text\n1,a,b\n2,c\n", on_error=faults.append) == [("2", "c", [])]
    assert len(faults) == 1


def test_repeated_ids_are_told(read, caplog):
    assert len(read("id,text\nx,a\nx,b\n")) == 2
    assert "--id-column" in caplog.text


def test_mentions_with_context(tmp_path):
    text = "verbum " * 20 + "𐆐 dono\r\nXX solidos" + " verbum" * 20
    start = text.index("XX")
    value = {"amounts": [{"amount": 20, "unit": "shilling"}], "coin": None}
    spans = [
        Mention(start, start + 2, "NUM", 0.98765, {"value": 20}),
        Mention(start, start + 10, "MON", None, {"value": value}),
    ]
    doc = make_doc(text, id="é", spans=spans, zones=[Mention(140, len(text), "dispositio")])
    csv.write([doc], tmp_path / "out.tsv", delimiter="\t")
    with (tmp_path / "out.tsv").open(encoding="utf-8-sig", newline="") as stream:
        outer, inner = stdlib_csv.DictReader(stream, delimiter="\t")
    assert (outer["mention"], outer["value"], outer["within"]) == ("XX solidos", "20 shilling", "")
    assert inner == {
        **{"id": "é", "issued": "", "zone": "dispositio", "label": "NUM", "mention": "XX"},
        **{"before": "verbum " * 7 + "𐆐 dono", "after": "solidos" + " verbum" * 7, "value": "20"},
        **{"within": "XX solidos", "within_label": "MON", "score": "0.988"},
        **{"start": str(start), "end": str(start + 2)},
    }


def test_no_cell_is_a_formula_and_each_reads_back(tmp_path):
    cells = ["=1+1", "+ Signum", "-a", "@a", "'=a", "'tis"]
    csv.write_rows(["Name"], [[cell] for cell in cells], path := tmp_path / "out.csv")
    assert path.read_text().split("\n")[1:6] == [f"'{cell}" for cell in cells[:5]]
    assert [row["name"] for _, row in csv.read_rows(path, "name")] == cells
