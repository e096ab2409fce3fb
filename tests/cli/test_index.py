import csv
import json
from pathlib import Path

import pytest


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def mixed(tmp_path):
    records = [
        {"id": "raw", "text": "ego Hugo", "issued": "1250"},
        {
            "id": "given",
            "text": "Otto in Salem",
            "spans": [{"start": 8, "end": 13, "label": "LOC"}],
        },
        {"id": "empty", "text": "Petrus", "spans": []},
    ]
    path = tmp_path / "mixed.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_only_charters_without_spans_are_tagged(run, model, mixed):
    status, _, messages = run("index", mixed, "-o", "out", "--model", model)
    assert status == 0
    assert "charters: 3 (1 tagged now)" in messages
    found = [(row["text"], row["label"], row["issued"]) for row in rows("out/mentions.csv")]
    assert found == [("Hugo", "PER", "1250"), ("Salem", "LOC", "")]


def test_retag_ignores_given_spans(run, model, mixed):
    run("index", mixed, "-o", "out", "--model", model, "--retag")
    assert {row["text"] for row in rows("out/mentions.csv")} == {"Hugo", "Otto", "Salem", "Petrus"}


def test_an_index_among_its_charters_is_not_read_as_one(run, model, tmp_path):
    (tmp_path / "a.txt").write_text("ego Hugo")
    for _ in range(2):
        assert run("index", ".", "-o", "out", "--model", model)[0] == 0
    assert [row["charter"] for row in rows("out/calendar.csv")] == ["a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no charter"),
        ('{"text": "a", "spans": []}\n{', "line 2"),
        ('{"text": "a", "spans": [{"start": 0, "end": 1, "label": "ACTOR", "actor": 1}]}', "actor"),
    ],
)
def test_bad_input_leaves_no_index(run, tmp_path, content, cause):
    (tmp_path / "in.jsonl").write_text(content)
    status, _, messages = run("index", "in.jsonl", "-o", "out")
    assert status == 1
    assert cause in messages
    assert not (tmp_path / "out").exists()
