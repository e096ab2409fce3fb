import json

import pytest
import spacy

from chartula.cli import main


@pytest.fixture(scope="session")
def save_model():
    """Saves a pipeline that gives its label to every word with a capital."""

    def save(folder, label="PER"):
        nlp = spacy.blank("xx")
        ruler = nlp.add_pipe("span_ruler", config={"spans_key": "sc"})
        ruler.add_patterns([{"label": label, "pattern": [{"IS_TITLE": True}]}])
        nlp.to_disk(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def model(save_model, tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def tag(run, model):
    return lambda *arguments: run("tag", "--model", model, *arguments)


@pytest.fixture
def charters(tmp_path, monkeypatch):
    """Forty charters, which make twenty batches."""
    monkeypatch.setattr("chartula.collection.tagging.BATCH_CHARACTERS", 40)
    path = tmp_path / "charters.jsonl"
    records = [{"id": n, "text": f"ego Hugo dedi {n} solidos Petro"} for n in range(40)]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
