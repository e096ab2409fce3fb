"""Finding files, and the readers of plain text and DocBins."""

from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

from chartula import formats
from chartula.charter import Mention, mentions
from chartula.errors import InputError
from chartula.formats.options import ReadOptions


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create(*names, content=b"Ego"):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def ids(paths, **options):
    return [doc.user_data["id"] for doc in formats.read(paths, ReadOptions(**options))]


def test_a_folder_is_read_in_natural_order_and_says_what_it_skips(caplog):
    create("in/10.txt", "in/2.TXT", "in/sub/1.txt", "in/scan.jpg")
    create("in/.DS_Store", "in/._2.txt", "in/~$open.docx", "in/.git/x.txt", "in/mets.xml")
    Path("in/sub/loop").symlink_to("..")
    assert ids("in") == ["2", "10", "1"]
    assert caplog.messages == ["in: skipped 1 of its files (.jpg)"]


def test_a_file_is_read_once_and_namesakes_are_told_apart():
    create("a/1.txt", "b/1.txt", "b/2.txt")
    assert ids(["a", "b", "b/2.txt"]) == ["a/1", "b/1", "2"]


def test_brat_takes_the_text_beside_its_annotations():
    create("in/a.txt", "in/a.ann", "in/b.txt")
    assert [source.format for source in formats.find("in")] == ["brat", "text"]


def test_a_named_format_picks_its_files_or_else_takes_all():
    create("mixed/a.txt", "mixed/b.xml", "odd/c.md")
    assert ids(["mixed", "odd"], format="text") == ["a", "c"]


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("x", "<In nomine> Domini", "text"),
        ("x", "[Ego] Hugo", "text"),
        ("x", '\ufeff{"text": "a"}', "jsonl"),
        ("x", '{"text": "a", "data": {}}', "jsonl"),
        ("x", '<?xml version="1.0"?>', "xml"),
        ("x.json", '{"text": "a"}', "jsonl"),
        ("x.json", '[{"data": {"text": "a"}}]', "label-studio"),
    ],
)
def test_content_decides_where_the_suffix_does_not(name, content, format):
    create(name, content=content.encode())
    assert formats.find(name)[0].format == format


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF", "a.pdf: cannot read .pdf files"),
        ("a.txt", b"caf\xe9", "a.txt: byte 3 is not utf-8"),
        ("a.txt", "Ego".encode("utf-16-le"), "a.txt: not plain text"),
        ("a.txt", b"a" * 101, "a.txt: a text file is one charter"),
        ("a.jsonl", b"nonsense", "a.jsonl: line 1: not JSON"),
        ("a.spacy", b"nonsense", "a.spacy: not a spaCy DocBin"),
        ("in/a.jpg", b"", "in: holds no file"),
    ],
)
def test_errors_name_their_file_once(name, content, message, monkeypatch):
    monkeypatch.setattr("chartula.formats.text.MAX_BYTES", 100)
    create(name, content=content)
    with pytest.raises(InputError, match=f"^{message}"):
        ids(Path(name).parts[0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_text_is_kept_unchanged(encoding):
    create("a.txt", content=" Gutiérriz\r\nvendo ".encode(encoding))
    options = ReadOptions(encoding=encoding if "1252" in encoding else "utf-8")
    assert [doc.text for doc in formats.read("a.txt", options)] == [" Gutiérriz\r\nvendo "]


def test_a_foreign_docbin_gives_its_ents_and_names_what_is_left_out(caplog):
    doc = spacy.blank("xx")("ego Hugo")
    doc.ents = doc.spans["ruler"] = [Span(doc, 1, 2, "PER")]
    DocBin(docs=[doc]).to_disk("a.spacy")
    [read] = formats.read("a.spacy")
    assert (read.user_data["id"], mentions(read)) == ("a-1", [Mention(4, 8, "PER")])
    assert "left out the span groups ruler" in caplog.text
