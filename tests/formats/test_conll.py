import pytest

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions
from chartula.formats import conll
from chartula.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "acts.conll").write_bytes(content.encode())
        return [
            (doc.user_data["id"], doc.text, [(doc.text[a:b], c) for a, b, c, *_ in mentions(doc)])
            for doc in conll.read(tmp_path / "acts.conll", ReadOptions(**options))
        ]

    return read


@pytest.mark.parametrize(
    "saved",
    [
        "Hugo B-PER\nRufus I-PER\n# O\nRome B-LOC",
        "\ufeffHugo\tB-PER\t\r\nRufus\tI-PER\r\n#\tO\r\nRome\tB-LOC\r\n\r\n\r\n",
        "Hugo I-PER\nRufus I-PER\n# O\nRome I-LOC\n",
        "Hugo B-PER\nRufus E-PER\n# O\nRome S-LOC\n",
        "Hugo B-PER\nRufus L-PER\n# O\nRome U-LOC\n",
        "-DOCSTART- -X- -X- O\n\nHugo N B-NP B-PER\nRufus N I-NP I-PER\n# S O O\nRome N B-NP B-LOC",
        "# text = O rex\n1\tHugo\tB-PER\n2\tRufus\tI-PER\n3\t#\t_\n4\tRome\tB-LOC\n",
        "TOKEN\tTAG\nHugo\tB-PER\nRufus\tI-PER\n#\tO\nRome\tB-LOC\n",
    ],
)
def test_the_usual_dialects(read, saved):
    assert read(saved) == [
        ("acts-1", "Hugo Rufus # Rome", [("Hugo Rufus", "PER"), ("Rome", "LOC")])
    ]


def test_blank_lines_divide_charters_unless_marks_do(read):
    assert [text for _, text, _ in read("a O\n\nb O\n")] == ["a", "b"]
    marked = "-DOCSTART- O\n\na O\n\nb O\n\n-DOCSTART- O\n\nc O\n"
    assert [text for _, text, _ in read(marked)] == ["a\nb", "c"]


def test_a_column_of_ids_and_lines_without_a_token(read, caplog):
    rows = [
        "Odo\tB-PERS\tO\tlat\tA",
        "\tO\tO\tlat\tA",
        "",
        "Rome\tO\tB-LOC\tlat\tA",
        "et\tO\tO\tFR\tB\t",
    ]
    assert read("\n".join(rows), id_column="5") == [
        ("A", "Odo\nRome", [("Odo", "PERS"), ("Rome", "LOC")]),
        ("B", "et", []),
    ]
    assert "1 lines have no token" in caplog.text


@pytest.mark.parametrize(
    ("mode", "last_line", "labels"),
    [
        ("nested", "Ponte\tI-PERS\tB-LOC", ["PERS", "LOC"]),
        ("flat", "Ponte\tI-PERS", ["PERS"]),
        ("flat-nested", "Ponte\tL-PERS", ["PERS", "LOC"]),
    ],
)
def test_the_papers_modes_from_our_labels(read, tmp_path, caplog, mode, last_line, labels):
    spans = [Mention(0, 19, "ACTOR"), Mention(6, 10, "PER"), Mention(14, 19, "LOC")]
    conll.write([make_doc("comes Hugo de Ponte", spans=spans)], tmp_path / "out", mode)
    written = (tmp_path / "out").read_text()
    assert written.endswith(f"\n{last_line}\n\n")
    assert read(written)[0][2] == list(zip(["Hugo de Ponte", "Ponte"], labels, strict=False))
    assert ("no tag for 1 names" in caplog.text) == (mode == "flat")


def test_every_line_has_as_many_layers_as_the_deepest_charter(tmp_path):
    deep = make_doc("Rome", spans=[Mention(0, 4, "INS"), Mention(0, 4, "LOC")])
    conll.write([make_doc("Ego "), deep], tmp_path / "out")
    lines = [line for line in (tmp_path / "out").read_text().split("\n") if "\t" in line]
    assert lines == ["Ego\tO\tO\t_", "Rome\tB-INS\tB-LOC\tSpaceAfter=No"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("a O\nb B_PER\nc O\n", "line 2: column 2 has 'B_PER'"),
        ("a B_PER\nb O\nc O\n", "line 1: column 2 has 'B_PER'"),
        ("a O\nb\nc O\n", "line 2"),
        ("Ego Hugo\ncomes dono\n", "no column holds tags"),
    ],
)
def test_a_bad_tag_gets_its_line(read, saved, cause):
    with pytest.raises(InputError, match=cause):
        read(saved)
