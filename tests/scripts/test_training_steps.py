import runpy
import shutil
from pathlib import Path

import pytest
import spacy

import chartula
from chartula.charter import Mention, make_doc
from chartula.evaluation.labelling import Labelling
from chartula.formats import docbin, jsonl
from chartula.pipes.spans import SpanTagger

ROOT = Path(__file__).parents[2]
MODEL = "components.spans.model"


def script(name):
    return runpy.run_path(str(ROOT / "scripts" / f"{name}.py"))


@pytest.fixture
def corpus(tmp_path):
    script("convert_corpus")["convert"]("sample", tmp_path, tmp_path / "corpus")
    return tmp_path / "corpus"


def test_an_interrupted_run_resumes_and_is_finished(corpus, tmp_path, monkeypatch, capsys):
    overrides = {
        "paths.train": str(corpus / "test.spacy"),
        "paths.dev": str(corpus / "dev.spacy"),
        "paths.unlabelled": str(corpus / "train.spacy"),
        "initialize.after_init.steps": 2,
        f"{MODEL}.encoder.rows": 100,
    }
    steps, update = [], SpanTagger.update

    def fail_once(self, *args, **kwargs):
        steps.append(self.head.module.embedder.project.weight.detach().clone())
        if len(steps) == 6:
            raise KeyboardInterrupt
        return update(self, *args, **kwargs)

    monkeypatch.setattr(SpanTagger, "update", fail_once)
    arguments = (ROOT / "configs" / "light.cfg", tmp_path / "run", 2, -1, overrides)
    with pytest.raises(KeyboardInterrupt):
        script("train")["main"](*arguments)
    script("train")["main"](*arguments)
    assert "Resuming at step 5 of 6" in capsys.readouterr().out
    assert (steps[6] - steps[5]).abs().max() < 1e-4 < (steps[6] - steps[0]).abs().max()

    finished = tmp_path / "finished"
    script("finish_pipeline")["finish"](
        tmp_path / "run" / "model-best",
        finished,
        "mine",
        [ROOT / "corpus" / "credits" / "sample.md"],
        [corpus / "dev.spacy"],
        None,
    )
    assert spacy.load(finished).pipe_names == ["spans", "values"]
    assert "model-labelled" in (finished / "README.md").read_text(encoding="utf-8")
    assert str(tmp_path) not in (finished / "config.cfg").read_text(encoding="utf-8")


def test_copies_of_evaluation_texts_reach_no_training(corpus, tmp_path, sample):
    select, chosen = script("select_unlabelled")["select"], corpus / "chosen.jsonl"
    copy = make_doc("Vidimus has litteras: " + sample[0].text.upper(), id="copy")
    labelled = next(iter(docbin.read(corpus / "train.spacy")))
    other = make_doc("Ego Hugo dedi vineam.", id="other")
    jsonl.write([copy, labelled, other], tmp_path / "all.jsonl")
    select(tmp_path / "all.jsonl", 1000, corpus, tmp_path / "none")
    assert [doc.user_data["id"] for doc in jsonl.read(chosen)] == ["other"]
    docbin.write([copy], corpus / "train.spacy")
    with pytest.raises(SystemExit, match="repeats evaluation text"):
        select(tmp_path / "all.jsonl", 1000, corpus, tmp_path / "none")


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(ValueError, match="no file or folder named train"):
        script("convert_corpus")["convert"]("mine", tmp_path, tmp_path / "out")


@pytest.mark.parametrize(("score", "temperature"), [(0.75, 1.0), (0.9, 2.0), (27 / 28, 3.0)])
def test_the_temperature_brings_the_scores_to_the_share_that_is_right(score, temperature):
    spans = [(start, start + 1, "PER") for start in range(4)]
    right, guessed = dict.fromkeys(spans[:3]), dict.fromkeys(spans, score)
    pair = tuple(Labelling("a", "abcd", None, None, side, []) for side in (right, guessed))
    assert script("calibrate")["best_temperature"]([pair]) == temperature


def test_the_threshold_keeps_a_clause_whose_bounds_are_in_doubt():
    right = dict.fromkeys([(0, 1, "PER"), (1, 4, "LEG")])
    guessed = {(0, 1, "PER"): 0.9, (2, 4, "LEG"): 0.32}
    pair = tuple(Labelling("a", "abcd", None, None, side, []) for side in (right, guessed))
    assert script("calibrate")["best_threshold"]([pair]) == 0.3


def test_calibration_replaces_bad_settings_unless_dev_has_other_labels(corpus, tmp_path):
    model = shutil.copytree(Path(chartula.__file__).with_name("bundled"), tmp_path / "model")
    config = spacy.util.load_config(model / "config.cfg")
    config["components"]["spans"] |= {"threshold": 0.999, "temperature": 50.0}
    config.to_disk(model / "config.cfg")
    text = "Ego Otto, Pataviensis episcopus, dedi vineam."
    assert not spacy.load(model)(text).ents
    script("calibrate")["calibrate"](model, corpus / "dev.spacy", tmp_path / "good")
    assert spacy.load(tmp_path / "good")(text).ents[0].text == "Otto"
    jsonl.write([make_doc(text, spans=[Mention(4, 8, "person")])], tmp_path / "names.jsonl")
    script("calibrate")["calibrate"](model, tmp_path / "names.jsonl", tmp_path / "same")
    assert spacy.util.load_config(tmp_path / "same" / "config.cfg") == config
