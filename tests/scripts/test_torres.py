import json
from pathlib import Path

import pytest

from chartula import formats

ROWS = "Ego\tO\tO\nHugo\tB-PERS\tO\nde\tI-PERS\tO\n\tO\tO\nPonte\tI-PERS\tB-LOC\n\nDatum\tO\tO"


@pytest.fixture
def run(tmp_path, monkeypatch, run_script):
    monkeypatch.chdir(tmp_path)
    return lambda corpus: run_script("torres_corpus.py", corpus, ".", "out")


def names(doc):
    return [(span.text, span.label_) for span in doc.spans["sc"]]


def write_papers_corpus(languages):
    Path("torres").mkdir()
    lines = [
        f"{row}\t{language}\tdeed {number}" + "\t\t" * (number == 1) if row else ""
        for number, language in enumerate(languages)
        for row in [*ROWS.split("\n"), ""]
    ]
    for part in ("train", "val", "test"):
        Path(f"torres/{part}_set_all_17_03_2022.txt").write_text("\n".join(lines))


def test_the_papers_corpus_keeps_its_splits_languages_and_ids(run, capsys):
    write_papers_corpus(["lat", "latin", "FR", "es", "spanish"])
    run("paper")
    charters = list(formats.read("out/charters/dev.spacy"))
    assert [doc.user_data["id"] for doc in charters] == [f"deed {n}" for n in range(5)]
    assert all(names(doc) == [("Hugo de Ponte", "PERS"), ("Ponte", "LOC")] for doc in charters)
    sizes = [len(list(formats.read(f"out/{name}/test.spacy"))) for name in ("lat", "fro", "spa")]
    assert sizes == [4, 2, 4]
    printed = capsys.readouterr().out
    assert "where the paper has 441" in printed and "no Table 6" in printed


def test_a_missing_or_different_corpus_is_explained(run):
    with pytest.raises(SystemExit, match=r"(?s)train_set.*zenodo\.6463699"):
        run("paper")
    write_papers_corpus(["Occitan"])
    with pytest.raises(SystemExit, match=r"(?s)language 'Occitan'.*five columns"):
        run("paper")


def test_by_names_are_evened_out_and_whole_cartularies_kept_back(run):
    marked = {
        "x/montmartre/1": [(4, 8, "person"), (12, 17, "place"), (4, 17, "person-phrase")],
        "x/roche/1": [(4, 17, "person")],
    }
    Path("benchmarks").mkdir()
    with Path("benchmarks/ile-de-france.jsonl").open("w") as file:
        for id, spans in marked.items():
            spans = [{"start": start, "end": end, "label": label} for start, end, label in spans]
            record = {"id": id, "lang": "lat", "text": "Ego Hugo de Ponte dedi", "spans": spans}
            print(json.dumps(record), file=file)
    run("ours")
    (train,), (external,) = (formats.read(f"out/charters/{p}.spacy") for p in ("train", "external"))
    assert (train.user_data["id"], external.user_data["id"]) == tuple(marked)
    assert names(train) == names(external) == [("Hugo de Ponte", "PERS"), ("Ponte", "LOC")]
