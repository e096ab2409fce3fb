import pytest

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions
from chartula.formats import brat
from chartula.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(text, annotations, **options):
        (tmp_path / "act.1.txt").write_bytes(text.encode())
        (tmp_path / "act.1.ann").write_bytes(annotations.encode())
        [doc] = brat.read(tmp_path / "act.1.ann", ReadOptions(**options))
        assert doc.user_data["id"] == "act.1"
        return [(doc.text[start:end], label) for start, end, label, *_ in mentions(doc)]

    return read


def test_a_corrected_file(read):
    lines = [
        "T7\tPER 4 9\tHugo ",
        "#1\tAnnotatorNotes T7\tthe count?",
        "A1\tDoubt T7",
        "T2\tLOC 12 17;18 22\tSaint Omer",
        "R1\tOf Arg1:T7 Arg2:T2\t",
    ]
    found = read("Ego Hugo de Saint\nOmer", "\r\n".join(lines))
    assert found == [("Hugo", "PER"), ("Saint\nOmer", "LOC")]


@pytest.mark.parametrize(
    ("text", "start"),
    [("𐆐𐆐 Hugo", 3), ("𐆐𐆐 Hugo", 5), ("a\r\n\r\nHugo", 3), ("a\n\nHugo", 5), ("\ufeffa Hugo", 3)],
)
def test_offsets_however_they_were_counted(read, text, start):
    assert read(text, f"T1\tPER {start} {start + 4}\tHugo\n") == [("Hugo", "PER")]


def test_what_cannot_be_aligned_is_reported_and_the_rest_read(read):
    lines = [
        "T1\tPER 0 3\tOdo",
        "T2\tPER 4 8\tHugo",
        "T3\tPER 0 3;9 13\tEgo dono",
        "T4 PER",
        "T5\tX 9 99",
    ]
    faults = []
    assert read("Ego Hugo dono", "\n".join(lines), on_error=faults.append) == [("Hugo", "PER")]
    assert [str(fault)[:6] for fault in faults] == ["line 1", "line 3", "line 4", "line 5"]
    assert "'Ego', not 'Odo'" in str(faults[0])


def test_a_missing_text_is_named(tmp_path):
    (tmp_path / "a.ann").touch()
    with pytest.raises(InputError, match=r"a\.txt"):
        list(brat.read(tmp_path / "a.ann"))


def test_what_brat_is_given(tmp_path):
    doc = make_doc("Saint\r\nOmer", id="../Liège/1", spans=[Mention(0, 11, "own label")])
    brat.write([doc], tmp_path)
    assert (tmp_path / "Liege_1.ann").read_text() == "T1\town_label 0 5;7 11\tSaint Omer\n"
    assert "\nown_label\n" in (tmp_path / "annotation.conf").read_text()
