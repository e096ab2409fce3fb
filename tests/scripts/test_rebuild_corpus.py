import csv
import json
import lzma
import runpy
import sys
import tarfile
from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from chartula import formats
from chartula.labels import LABELS, ZONES

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "scripts" / "rebuild_corpus.py"))
TEXT = "Ego Otto dono vineam."
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><div xml:id="a">Alia</div><div xml:id="a">
<head>Gift</head><p><abbr>Ego</abbr> <app><lem>Ot<del>h</del>to</lem><rdg>Odo</rdg></app><note>A
knight</note></p><table><row><cell><choice><abbr>do.</abbr><expan>dono</expan></choice></cell
><cell>vineam.</cell></row></table></div></TEI>"""
# For each kind of source: a file of its shape, and where TEXT stands in it.
SOURCES = {
    "asturias": (json.dumps({"D1": {"tokens": [[word, 0, 0] for word in TEXT.split()]}}), "D1"),
    "monasterium": (f"atom_id\ttext\nA/1\tAlia\nA/2\t{TEXT}\n", "A/2"),
    "murcia": ("Alia <b>Ego\nOtto</i> dono vineam. Alia", "1:5"),
    "norvegicum": (json.dumps([{"DN_REF": "DN1", "brevtekst": f" {TEXT}\n"}]), "DN1"),
    "poitou": (TEI, "(//div)[2]"),
}
FILE = "tome é 1"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())


@pytest.fixture
def rebuild(tmp_path, monkeypatch):
    """Runs the script in a folder with stand-off labels, against a mock of GitHub."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pins, lines = ["source\tfile\tgithub_repository\tcommit\tpath\tsha256"], []
    for source, (content, locator) in SOURCES.items():
        write(Path("github", "owner", source, "c0ffee", "xml", FILE), content)
        digest = sha256(content.encode()).hexdigest()
        pins.append(f"{source}\t{FILE}\towner/{source}\tc0ffee\txml/{FILE}\t{digest}")
        record = {"id": source, "source": source, "file": FILE, "locator": locator}
        labels = {"spans": [[4, 8, "PER"]], "zones": [[0, 21, "dispositio"]]}
        lines.append(json.dumps(record | labels | {"sha256": sha256(TEXT.encode()).hexdigest()}))
    write(Path("labels/sources.tsv"), "\n".join(pins))
    for split in SCRIPT["SPLITS"]:
        write(Path(f"labels/{split}.standoff.jsonl"), "\n".join(lines))

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "github")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(sys, "argv", ["rebuild", "--labels", "labels", "--mirror", mirror])
        yield SCRIPT["main"]
        server.shutdown()


def assert_rebuilt():
    for split in SCRIPT["SPLITS"]:
        lines = Path(f"assets/charters19/{split}.jsonl").read_bytes().splitlines()
        charters = list(map(json.loads, lines))
        assert {c["id"]: c["text"] for c in charters} == dict.fromkeys(SOURCES, TEXT)
        assert charters[0]["spans"] == [{"start": 4, "end": 8, "label": "PER"}]
        assert charters[0]["zones"] == [{"start": 0, "end": 21, "label": "dispositio"}]


def pack_sources():
    for source, (content, _) in SOURCES.items():
        write(Path("packed", source, FILE), content)
    Path("assets").mkdir()
    with tarfile.open("assets/upstream.tar.xz", "w:xz") as archive:
        archive.add("packed", "upstream")


def test_sources_are_downloaded_once(rebuild, capsys):
    rebuild()
    assert capsys.readouterr().err.count("Downloading") == len(SOURCES)
    rebuild()
    assert "Downloading" not in capsys.readouterr().err
    assert_rebuilt()


def test_an_archive_is_read_in_place(rebuild):
    pack_sources()
    rebuild()
    assert_rebuilt()
    assert not Path("assets/upstream").exists()


def test_a_truncated_archive_is_named(rebuild):
    pack_sources()
    archive = Path("assets/upstream.tar.xz")
    archive.write_bytes(archive.read_bytes()[:300])
    with pytest.raises(SystemExit, match=r"upstream\.tar\.xz is damaged"):
        rebuild()


@pytest.mark.parametrize("folder", ["assets/upstream/poitou", "github/owner/poitou/c0ffee/xml"])
def test_a_changed_source_fails(rebuild, folder):
    write(Path(folder, FILE), TEI + "\n")
    with pytest.raises(SystemExit, match=r"poitou.* has the SHA-256"):
        rebuild()
    assert not Path("assets/charters19").exists()


def test_a_failed_download_can_be_resumed(rebuild, capsys):
    source = Path("github/owner/poitou")
    hidden = source.rename("hidden")
    with pytest.raises(SystemExit, match=r"cannot download .*poitou.*404"):
        rebuild()
    capsys.readouterr()
    hidden.rename(source)
    rebuild()
    assert capsys.readouterr().err.count("Downloading") == 1
    assert_rebuilt()


def test_one_wrong_text_stops_every_split(rebuild):
    labels = Path("labels/test.standoff.jsonl")
    write(labels, labels.read_text().replace("1:5", "0:5"))
    with pytest.raises(SystemExit, match="the text of murcia has the SHA-256"):
        rebuild()
    assert not Path("assets/charters19").exists()


@pytest.mark.parametrize("held", ["u", "another", None])
def test_the_larger_corpus_takes_the_texts_it_can_find(rebuild, capsys, held):
    pinned = json.loads(Path("labels/train.standoff.jsonl").read_text().splitlines()[0])
    source, file = SCRIPT["UNPINNED"]
    unpinned = pinned | {"id": "u", "source": source, "file": file, "locator": "u"}
    write(Path("labels/train.real.standoff.jsonl"), f"{json.dumps(pinned)}\n{json.dumps(unpinned)}")
    pack_sources()
    if held:
        line = json.dumps({"id": held, "text": TEXT})
        Path("assets", file).write_bytes(lzma.compress(line.encode()))
    sys.argv += ["--plus", "--output", "plus"]
    rebuild()
    real = [doc.text for doc in formats.read("plus/train.real.jsonl")]
    assert real == [TEXT] * (1 + (held == "u"))
    assert ("left out 1 charters" in capsys.readouterr().out) == (held != "u")
    assert sum(1 for _ in formats.read("plus/train.invented.charters")) == 331


def test_the_published_labels_hold_no_text_and_need_exactly_the_pinned_files():
    folder = ROOT / "corpus" / "charters19"
    lines = [line for path in folder.glob("*.jsonl") for line in path.read_bytes().splitlines()]
    charters = list(map(json.loads, lines))
    table = (folder / "sources.tsv").read_text(encoding="utf-8").splitlines()
    pinned = {(pin["source"], pin["file"]) for pin in csv.DictReader(table, delimiter="\t")}
    assert len({c["id"] for c in charters}) == len(charters) == 582 + 1282
    assert {(c["source"], c["file"]) for c in charters if c["source"] != "unlabelled"} == pinned
    assert {source for source, _ in pinned} == SCRIPT["EXTRACTORS"].keys()
    assert not any("text" in c or len(c["locator"].split()) > 2 for c in charters)
    assert {label for c in charters for *_, label in c["spans"]} == LABELS.keys()
    assert {label for c in charters for *_, label in c["zones"]} == ZONES.keys()
