import json

import pytest
from lxml import etree

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions
from chartula.formats import label_studio
from chartula.formats.options import ReadOptions

TEXT = "𐆐 Ego Hugo de Saint\nOmer"
DATA = {"text": TEXT, "charter": {"id": "A 1", "meta": {"lang": "la"}}}
HUGO = {"start": 6, "end": 10, "text": "Hugo", "labels": ["PER"]}
OMER = {"start": 14, "end": 24, "text": "Saint\\nOmer", "labels": ["LOC"]}
BOTH = [Mention(6, 10, "PER"), Mention(14, 24, "LOC")]


def annotation(*values, **fields):
    regions = [{"from_name": "label", "type": "labels", "value": v, "score": 0.5} for v in values]
    return {"result": [*regions, {"type": "relation", "from_id": "a", "to_id": "b"}], **fields}


def task(*annotations, **fields):
    return {"id": 41, "data": DATA, "annotations": list(annotations), "predictions": [9], **fields}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "export.json").write_text(json.dumps(content))
        return list(label_studio.read(tmp_path / "export.json", ReadOptions(**options)))

    return read


@pytest.mark.parametrize(
    "export",
    [
        [task(annotation(HUGO, OMER))],
        task(annotation(HUGO, OMER)),
        [task(annotation(HUGO, OMER), annotation(was_cancelled=True, updated_at="2030"))],
        [task(annotation(HUGO, OMER, updated_at="2026"), annotation(HUGO, updated_at="2025"))],
        [task(annotation(HUGO, OMER, ground_truth=True), annotation(HUGO, updated_at="2025"))],
        [task(annotation(HUGO | {"start": 7, "end": 11}, OMER | {"start": 15, "end": 25}))],
        [task(annotation(HUGO | {"end": 11.0, "text": "Hugo "}, OMER))],
        [DATA | {"id": 41, "label": [HUGO, OMER], "annotator": 1, "annotation_id": 3}],
    ],
    ids=["json", "one", "skipped", "latest", "truth", "utf-16", "double click", "json-min"],
)
def test_exports(read, export):
    [doc] = read(export)
    assert (doc.text, doc.user_data, mentions(doc)) == (TEXT, DATA["charter"], BOTH)


def test_predictions_do_not_pass_for_corrections(read, caplog):
    done, waiting = read([task(annotation()), task(predictions=[annotation(HUGO)])])
    assert "sc" in done.spans and "sc" not in waiting.spans
    assert "1 tasks" in caplog.text


def test_a_project_of_ones_own(read):
    [doc] = read([{"data": {"Body": "Ego", "id": "x", "year": 1200}}], column="body")
    assert (doc.text, doc.user_data) == ("Ego", {"id": "x", "meta": {"year": 1200}})


def test_what_cannot_be_aligned_is_reported_and_the_rest_read(read):
    bad = [HUGO | {"text": "Odo"}, HUGO | {"start": "/p[1]"}, HUGO | {"labels": []}]
    faults = []
    [doc] = read([3, task(annotation(*bad, OMER))], on_error=faults.append)
    assert mentions(doc) == BOTH[1:]
    assert [str(fault)[:6] for fault in faults] == ["task 1"] + ["task 2"] * 3
    with pytest.raises(InputError, match="'Hugo', not 'Odo'"):
        read([task(annotation(*bad))])


def test_the_config_knows_every_region(tmp_path):
    doc = make_doc(TEXT, spans=[Mention(6, 10, '<"own">', 0.5)], zones=[Mention(0, 5, "proem")])
    label_studio.write([doc], tmp_path / "tasks.json")
    [written] = json.loads((tmp_path / "tasks.json").read_bytes())
    config = etree.parse(tmp_path / "tasks.labelling.xml")
    assert config.xpath("Text/@value") == ["$text"] and written["data"]["text"] == TEXT
    entity, zone = written["predictions"][0]["result"]
    assert entity["score"] == 0.5
    for region in entity, zone:
        control = f"Labels[@name='{region['from_name']}'][@toName='{region['to_name']}']"
        assert region["value"]["labels"][0] in config.xpath(f"{control}/Label/@value")
