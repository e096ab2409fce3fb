import json

import pytest
import spacy
from spacy.language import Language

from chartula.charter import mentions
from chartula.cli import main
from chartula.formats.inline import parse

GOLD = {
    "a": "§dispositio Ego {PER Otto Rufus} de {LOC Ponte} §datatio Actum {LOC Wienne}",
    "b": "§dispositio Je 𝔍 {PER Jehan} </script><b>vent</b> a {PER Huon}",
}
OURS = {
    "b": "§dispositio Je 𝔍 {PER Jehan} </script><b>vent</b> a Huon",
    "a": "§dispositio Ego {PER Otto} Rufus de {LOC Ponte} Actum {LOC Wienne}",
}


def write(name, charters, scores=None):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        for id, markup in charters.items():
            doc = parse(markup)
            record = {"id": id, "lang": "fro" if id == "b" else "lat", "text": doc.text}
            for key, group in (("spans", "sc"), ("zones", "zones")):
                record[key] = [
                    {"start": s, "end": e, "label": label}
                    | ({"score": scores.get(doc.text[s:e], 0.9)} if scores else {})
                    for s, e, label, *_ in mentions(doc, group)
                ]
            print(json.dumps(record), file=file)


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("gold.jsonl", GOLD)
    write("ours.jsonl", OURS, {"Otto": 0.6})

    def run(arguments):
        assert main(["evaluate", *arguments.split(), "-o", "out"]) == 0
        return json.loads((tmp_path / "out/scores.json").read_text(encoding="utf-8"))

    return run


def test_scores_seeds_and_comparison(evaluate, tmp_path, capsys):
    results = evaluate("gold.jsonl ours.jsonl a|b=gold.jsonl a|b=ours.jsonl")
    ours, both = results["systems"].values()
    assert (ours["exact"]["mean"], ours["overlap"]["mean"]) == pytest.approx((2 / 3, 8 / 9))
    assert ours["runs"][0]["per_language"]["fro"]["spans"]["exact"]["r"] == 0.5
    assert ours["zones"]["mean"] == pytest.approx(14 / 16)
    assert (both["exact"]["mean"], both["exact"]["sd"]) == pytest.approx((5 / 6, 18**-0.5))
    assert results["comparisons"][0]["mcnemar"]["only_second"] == 2
    summary = capsys.readouterr().out
    assert r"a\|b" in summary and "83.3 ± 23.6" in summary
    assert (tmp_path / "out/scores.md").read_text(encoding="utf-8").startswith(summary)


def test_the_threshold_is_chosen_on_dev_alone(evaluate):
    write("dev.jsonl", {"d": "{PER Hugo} et Deus"})
    write("ours.jsonl", OURS | {"d": "{PER Hugo} et {PER Deus}"}, {"Deus": 0.72, "Jehan": 0.7})
    (run,) = evaluate("gold.jsonl ours.jsonl --dev dev.jsonl")["systems"]["ours.jsonl"]["runs"]
    assert run["sweep"]["threshold"] == 0.75
    assert run["spans"]["per_label"]["PER"]["exact"]["r"] == 0


class Doubter:
    def __init__(self):
        self.threshold = 0.5

    def __call__(self, doc):
        names = [doc[t.i : t.i + 1] for t in doc if t.text in ("Jehan", "Huon", "Hugo")]
        names = names if self.threshold <= 0.3 else []
        doc.spans["sc"] = [doc.char_span(s.start_char, s.end_char, "PER") for s in names]
        doc.spans["sc"].attrs["scores"] = [0.3] * len(names)
        return doc


Language.factory("test_doubter", func=lambda nlp, name: Doubter())


def test_pipelines_side_by_side_and_below_their_threshold(evaluate, capsys):
    nlp = spacy.blank("xx")
    nlp.add_pipe("test_doubter")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "Ponte"}])
    nlp.to_disk("model")
    write("dev.jsonl", {"d": "{PER Hugo} et Deus"})
    systems = evaluate("gold.jsonl --model m=model --key sc --key ents --dev dev.jsonl")["systems"]
    recalls = {name: s["runs"][0]["spans"]["exact"]["r"] for name, s in systems.items()}
    assert recalls == {"m: sc": 0.4, "m: ents": 0.2}
    assert evaluate("gold.jsonl --model model")["systems"]["model"]["exact"]["mean"] == 0
    assert main(["evaluate", "gold.jsonl", "--model", "model", "--key", "x"]) == 1
    assert "choose from ents, sc" in capsys.readouterr().err


def test_an_editions_names_are_scored_by_touch(evaluate, tmp_path):
    spans = [{"start": 4, "end": 23, "label": "person"}, {"start": 18, "end": 23, "label": "place"}]
    record = {"id": "a", "text": parse(GOLD["a"]).text, "spans": spans}
    (tmp_path / "edition.jsonl").write_text(json.dumps(record))
    results = evaluate("edition.jsonl ours.jsonl")
    kinds = results["systems"]["ours.jsonl"]["runs"][0]["spans"]["per_label"]
    assert (results["task"], results["matches"]) == ("names", ["overlap"])
    assert (kinds["person"]["overlap"]["f"], kinds["place"]["overlap"]["p"]) == (1, 0.5)


def test_zones_alone(evaluate):
    write("zones.jsonl", {"a": "§dispositio Ego Otto Rufus de Ponte §datatio Actum Wienne"})
    results = evaluate("zones.jsonl ours.jsonl")
    assert results["matches"] == []
    assert results["systems"]["ours.jsonl"]["zones"]["mean"] == pytest.approx(5 / 7)


def test_agreement_labels_tags_and_unseen_names(evaluate, capsys):
    write("one.jsonl", {"a": "{PERS Otto} {LOC Sens} {TITLE miles}", "b": "{PERS Hugo}"})
    write("two.jsonl", {"other id": "{PERS Otto} Sens miles", "b": "Hugo"})
    write("train.jsonl", {"t": "{LOC Sens}"})
    options = "--agreement --labels PERS,LOC --tags flat --train train.jsonl"
    (run,) = evaluate(f"one.jsonl two.jsonl {options}")["systems"]["two.jsonl"]["runs"]
    assert run["agreement"]["per_label"] == {"LOC": 0, "PERS": 1}
    assert (run["tags"]["all"]["r"], run["unseen"]["exact"]["f"]) == (0.5, 1)
    assert "1 texts have labels in only one file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("charters", "arguments", "message"),
    [
        ({"a": GOLD["a"]}, "gold.jsonl bad.jsonl", "bad.jsonl: charter b ('Je"),
        (GOLD | {"a": "Ego Oto"}, "gold.jsonl bad.jsonl", "another text from character 6"),
        ({"a": "Ego"}, "bad.jsonl ours.jsonl", "no charter there has spans or zones"),
        ({}, "gold.jsonl .", "more than once"),
        ({}, "gold.jsonl ours.jsonl --dev gold.jsonl", "2 charters are in both"),
        ({}, "gold.jsonl ours.jsonl --labels per", "none of --labels, but LOC, PER"),
        ({}, "gold.jsonl ours.jsonl --tags flat", "has no PERS"),
        ({}, "gold.jsonl --agreement", "takes two label files"),
    ],
)
def test_what_cannot_be_scored_is_refused(evaluate, capsys, charters, arguments, message):
    write("bad.jsonl", charters)
    assert main(["evaluate", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


def test_the_report_in_a_browser(evaluate, tmp_path, browser):
    evaluate("gold.jsonl <i>ours=ours.jsonl gold.jsonl")
    page, faults, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out/report.html").as_uri())
    kinds = page.locator("#list td:nth-child(2)")
    assert kinds.all_text_contents() == ["boundary", "zone", "missed"]
    assert page.locator("#list .side1").all_text_contents() == [" Rufus", "Huon"]
    assert page.get_by_role("img", name="Calibration").is_visible()
    page.select_option("#language", "fro")
    assert "𝔍 Jehan </script><b>vent</b>" in page.inner_text("#list")
    assert page.locator("b, i").count() == 0
    page.select_option("#language", "")
    page.select_option("#label", "PER")
    page.fill("#search", "RUFUS")
    assert kinds.all_text_contents() == ["boundary"]
    page.select_option("#run", "gold.jsonl")
    assert page.inner_text("#count") == "0 of 0"
    assert (faults, len(requests)) == ([], 1)
    page.close()
