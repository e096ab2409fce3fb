import io
import json
import os
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from chartula.collection.pipeline import Pipeline
from chartula.formats.conll import MODES

HUGO = {"start": 4, "end": 8, "label": "PER"}


def write(name, content="ego Hugo dedi"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content) + "\n" if isinstance(content, dict) else content)
    return path


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_default_is_the_terminal_view(tag):
    status, out, err = tag(write("a.txt"))
    assert (status, out) == (0, "# a\nego {PER Hugo} dedi\n\n")
    assert err.startswith("Tagged 1 charter with 1 entity in")


def test_given_annotations_are_ignored_and_other_keys_pass(tag):
    given = {"spans": [{"start": 5, "end": 7, "label": "LOC"}], "zones": "bad", "issued": "1200"}
    kept = {"id": 7, "shelf": ["B", 2], "text": "ego Hugo dedi"}
    status, out, _ = tag(write("a.jsonl", kept | given), "--to", "jsonl")
    assert (status, records(out)) == (0, [kept | {"spans": [HUGO]}])


@pytest.mark.parametrize("given", ["ego Hugo dedi", '{"text": "ego Hugo dedi"}\n'])
@pytest.mark.parametrize("dash", [["-"], []])
def test_standard_input(given, dash, tag, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
    [record] = records(tag(*dash, "--to", "jsonl")[1])
    assert (record["text"], record["spans"]) == ("ego Hugo dedi", [HUGO])


def test_bad_files_and_lines_are_named_and_the_rest_goes_on(tag):
    write("in/1.txt")
    write("in/2.jsonl", '{"text": "Otto"}\n{"text": \n{"text": "Emma"}\n')
    write("in/3.docx", "no archive")
    write("in/4.txt", "x" * 1_000_001)
    write("in/5.txt")
    status, _, err = tag("in", "missing.txt", "-o", "out.jsonl")
    assert status == 1
    assert [r["id"] for r in records(Path("out.jsonl").read_text())] == ["1", "2-1", "2-3", "5"]
    for message in "missing.txt: No such", "2.jsonl: line 2: not JSON", "3.docx: ", "4: longer":
        assert message in err
    assert "4 problems" in err


def test_a_run_that_reads_nothing_keeps_the_old_output(tag):
    write("out.jsonl", "old")
    assert tag(write("a.jsonl", "nonsense"), "-o", "out.jsonl")[0] == 1
    assert Path("out.jsonl").read_text() == "old"
    assert sorted(map(str, Path().iterdir())) == ["a.jsonl", "out.jsonl"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["in/a.jsonl", "-o", "in/a.jsonl"],
        ["in", "-o", "in/../in/a.jsonl"],
        ["in/a.jsonl", "-o", "link.jsonl"],
        ["in", "--to", "jsonl", "-o", "in"],
    ],
)
def test_an_input_is_overwritten_only_on_request(arguments, tag):
    source = write("in/a.jsonl", {"text": "ego Hugo dedi"})
    source.chmod(0o600)
    Path("link.jsonl").symlink_to(source)
    status, _, err = tag(*arguments)
    assert (status, records(source.read_text())) == (1, [{"text": "ego Hugo dedi"}])
    assert "is one of the inputs" in err
    assert tag(*arguments, "--overwrite")[0] == 0
    assert records(source.read_text())[0]["spans"] == [HUGO]
    assert source.stat().st_mode & 0o777 == 0o600


def test_overwriting_never_loses_a_bad_line(tag):
    source = write("a.jsonl", content := '{"text": "Otto"}\n{"txet": "Emma"}\n')
    status, _, err = tag(source, "-o", source, "--overwrite")
    assert (status, source.read_text()) == (1, content)
    assert "not written" in err


def test_brat_does_not_replace_the_text_it_came_from(tag):
    write("in/a.txt")
    status, _, err = tag("in", "--to", "brat", "-o", "in")
    assert status == 1 and "is one of the inputs" in err
    assert not Path("in/a.ann").exists()


def test_a_folder_gets_one_file_per_input(tag):
    write("in/a.txt"), write("in/sub/b.txt")
    assert tag("in", "--to", "html", "-o", "out/")[0] == 0
    assert sorted(map(str, Path("out").rglob("*"))) == ["out/a.html", "out/sub", "out/sub/b.html"]
    write("in/a.jsonl", {"text": "Otto"})
    assert "would both be written to a.html" in tag("in", "--to", "html", "-o", "out")[2]


def test_a_pipe_is_written_to_and_not_replaced(tag):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert tag(write("a.txt"), "--to", "jsonl", "-o", "pipe")[0] == 0
    assert json.loads(os.read(reader, 1000))["spans"] == [HUGO]
    os.close(reader)
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "nowhere"], "nowhere: neither a pipeline's folder"),
        (["--gpu", "99"], "cannot use GPU 99"),
        (["-o", "out.json"], "name it with --to"),
        (["--to", "xlsx"], "needs -o"),
        (["--to", "brat", "-o", "a.txt"], "needs a folder"),
        (["--to", "page"], "only tags files that are PAGE"),
        (["--conll-mode", "flat"], "needs --to conll"),
    ],
)
def test_impossible_requests_get_one_line(arguments, message, tag):
    status, out, err = tag(write("a.txt"), *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_stock_ner_pipeline_gives_its_ents(run):
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Hugo"}])
    nlp.to_disk("ner")
    assert "{PER Hugo}" in run("tag", write("a.txt"), "--model", "ner")[1]


def test_the_vocabulary_does_not_grow(model):
    pipeline = Pipeline.find(model)
    pipeline.annotate(["ego Hugo"])
    before = len(pipeline.load().vocab.strings)
    pipeline.annotate([f"Novus{n}" for n in range(100)])
    assert len(pipeline.load().vocab.strings) == before


def test_scheme(tag):
    [record] = records(tag(write("a.txt"), "--scheme", "pers-loc", "--to", "jsonl")[1])
    assert record["spans"] == [HUGO | {"label": "PERS"}]


def test_each_conll_mode_can_be_chosen(tag):
    outputs = {tag(write("a.txt"), "--to", "conll", "--conll-mode", mode)[1] for mode in MODES}
    assert len(outputs) > 1 and all("B-PER" in output for output in outputs)


def test_review_lists_the_most_doubtful_first(tag, monkeypatch):
    monkeypatch.setattr("chartula.review.doubt", lambda doc: len(doc.spans["sc"]))
    write("in/a.txt", "Otto"), write("in/b.txt", "Otto Emma Hugo"), write("in/c.txt", "Otto Emma")
    listing = "doubt\tcharter\tbegins\n3.000\tb\tOtto Emma Hugo\n2.000\tc\tOtto Emma\n"
    assert tag("in", "--review", 2)[1] == listing
    _, out, err = tag("in", "--review", 2, "--to", "jsonl")
    assert [list(record) for record in records(out)] == [["id", "text", "spans"]] * 3
    assert err.endswith(listing)


def test_convert_keeps_and_reports_spans_that_do_not_align(run):
    spans = [HUGO | {"end": 6}, {"start": 9, "end": 13, "label": "TRANS"}]
    source = write("a.jsonl", {"id": "x", "text": "ego Hugo dedi", "spans": spans})
    status, _, err = run("convert", source, "-o", "a.spacy")
    assert status == 0
    assert "x: PER 4-6 'Hu' does not align" in err and "1 of 2 spans" in err
    [doc] = DocBin().from_disk("a.spacy").get_docs(spacy.blank("xx").vocab)
    assert [span.text for span in doc.ents] == ["Hu", "dedi"]
    assert run("convert", "a.spacy")[1] == source.read_text()
