import json
from pathlib import Path

import pytest

from chartula import formats

OTTO = {"text": "Ego Otto dedi. Testis Hugo.", "spans": [{"start": 22, "end": 26, "label": "PER"}]}


@pytest.fixture
def run(tmp_path, monkeypatch, run_script):
    monkeypatch.chdir(tmp_path)
    return run_script


def write(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_papers_corpus_is_split_both_ways(run):
    write("corpus.jsonl", (OTTO | {"deed": n % 20} for n in range(458)))
    run("convert_kovacs.py", "corpus.jsonl", "out", "--charter-key", "deed")
    assert len(list(formats.read("out/stratified/test.spacy"))) == 91
    parts = [list(formats.read(f"out/by-charter/{p}.spacy")) for p in ("train", "dev", "test")]
    charters = [{doc.user_data["meta"]["charter"] for doc in docs} for docs in parts]
    assert [len(part) for part in charters] == [13, 3, 4]
    assert (len(set.union(*charters)), sum(map(len, parts))) == (20, 458)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (None, "(?s)corpus.jsonl.*zenodo.19009431"),
        ([OTTO], "(?s)holds 1 sentences.*zenodo.19009431"),
        ([{"text": "Ego"}] * 458, "(?s)has the labels.*zenodo.19009431"),
        ([OTTO] * 458, "no split by charter.*--charter-key"),
    ],
)
def test_a_missing_or_different_corpus_is_explained(run, records, message):
    if records:
        write("corpus.jsonl", records)
    with pytest.raises(SystemExit, match=message):
        run("convert_kovacs.py", "corpus.jsonl", "out")


def test_sentences_and_charters_hold_the_same_words(run):
    ids = {"mom/A/1250_I_01": "lat", "mom/A/1350_I_01": "lat", "poitou/1": "fro"}
    for part in ("train", "dev", "test"):
        write(f"{part}.jsonl", (OTTO | {"id": id, "lang": lang} for id, lang in ids.items()))
    run("kovacs_scale.py", ".", "out", "--list", "list.tsv", "--select")
    first, second = formats.read("out/sentences/train.spacy")
    (whole,) = formats.read("out/charters/train.spacy")
    assert (f"{first} {second}", second.spans["sc"][0].text) == (whole.text, "Hugo")
    assert len(list(formats.read("out/charters/test.spacy"))) == 2
    with pytest.raises(SystemExit, match="is missing from charters19"):
        run("kovacs_scale.py", ".", "out")


def test_the_workflows_corpus_step_takes_the_papers_corpus(run):
    with pytest.raises(SystemExit, match=r"zenodo\.19009431"):
        run("kovacs_corpus.py", "paper", ".", "out")
    Path("kovacs").mkdir()
    write("kovacs/corpus.jsonl", (OTTO | {"charter": n % 20} for n in range(458)))
    run("kovacs_corpus.py", "paper_by_charter", ".", "out")
    test = formats.read("out/sentences/test.spacy")
    assert len({doc.user_data["meta"]["charter"] for doc in test}) == 4
