import json
from argparse import Namespace
from pathlib import Path

import pytest
import srsly
from spacy.util import load_config

from chartula.evaluation.splits import excerpt, sentence_bounds
from chartula.experiments.plan import read_plan
from chartula.formats import docbin
from chartula.formats.inline import parse

CONFIGS = Path(__file__).parents[2] / "configs"
TINY = {
    "components.spans.model.encoder.rows": 500,
    "components.spans.model.encoder.width": 32,
    "components.spans.model.context_width": 0,
    "components.spans.model.dropout": 0.0,
    "components.spans.model.encoder.dropout": 0.0,
    "corpora.train.noise.share": 0.0,
    "training.optimizer.learn_rate": 0.01,
    "training.batcher.size": 2,
}
PLAN = {
    "data": "sentences",
    "sweeps": True,
    "sizes": {"base": {"configs": {"light": TINY}}},
    "systems": {
        "light": {"config": "light", "epochs": 120},
        "mute": {"weights": "light", "overrides": {"components.spans.temperature": 1e9}},
        "joined": {"combines": ["light", "absent"]},
        "absent": {"config": "light", "data": "nowhere"},
        "peer": {"peer": True},
    },
    "tables": {"all": {"systems": ["light", "joined", "absent", "peer"]}},
}


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    charter = parse("Ego {PER Otto} dedi. Datum apud {LOC Wiennam}.")
    charter.user_data["id"] = "a#1"
    sentences = [excerpt(charter, *bounds) for bounds in sentence_bounds(charter)]
    for form, docs in {"charters": [charter], "sentences": sentences}.items():
        Path("corpus", form).mkdir(parents=True)
        for part in ("train", "dev", "test"):
            docbin.write(docs, Path("corpus", form, f"{part}.spacy"))
    srsly.write_yaml("plan.yml", PLAN)


def test_a_plan_is_run_once_and_scored_on_whole_charters(corpus, run_script, capsys, caplog):
    run_script("run_experiments.py", "plan.yml", "corpus", "runs")
    record = Path("runs/light/seed0/run.json").read_text()
    run_script("run_experiments.py", "plan.yml", "corpus", "runs")
    assert Path("runs/light/seed0/run.json").read_text() == record
    mute = srsly.read_jsonl("runs/mute/seed0/test.jsonl")
    assert {span["score"] for sentence in mute for span in sentence["spans"]} == {0.5}

    run_script("score_experiments.py", "plan.yml", "corpus", "runs", "metrics")
    scores = json.loads(Path("metrics/all/scores.json").read_text())
    assert scores["reference"] == {"texts": 1, "words": 6, "spans": 2}
    found = {name: system["exact"]["mean"] for name, system in scores["systems"].items()}
    assert found == {"light": 1, "joined": 1}
    assert "words/s" in Path("metrics/summary.md").read_text()
    assert "absent: left out" in caplog.text and "out of date: peer" in caplog.text

    with pytest.raises(SystemExit, match="choose from light"):
        run_script("run_experiments.py", "plan.yml", "corpus", "runs", "--only", "heavy")

    srsly.write_yaml("plan.yml", PLAN | {"sizes": {"base": {}}})
    with pytest.raises(SystemExit, match="no finished run"):
        run_script("score_experiments.py", "plan.yml", "corpus", "runs", "metrics")


@pytest.mark.parametrize("size", ["base", "paper"])
@pytest.mark.parametrize("paper", ["kovacs", "torres"])
def test_the_papers_plans_name_only_settings_and_systems_that_exist(corpus, paper, size):
    path = CONFIGS / "experiments" / f"{paper}.yml"
    places = {"corpus": Path("corpus"), "runs": Path("runs"), "embeddings": "e"}
    plan = read_plan(Namespace(plan=path, size=size, gpu=-1, configs=CONFIGS, **places))
    for system in plan.systems.values():
        if not (system.weights or system.combines or system.peer):
            load_config(system.config, system.overrides)
    stored = srsly.read_yaml(path)
    listed = {name for table in stored["tables"].values() for name in table["systems"]}
    assert listed == stored["systems"].keys()
