import json

import pytest

import chartula

SHIPS = ["Cogga", "Snekka", "Galea", "Barca", "Holka", "Dromo", "Scapha", "Bucia"]


def write(path, label="SHIP"):
    """Only the ships are annotated."""
    records = [
        {
            "text": f"Ego Hugo miles dedi nauem {ship} ecclesie pro decem libris.",
            "spans": [{"start": 26, "end": 26 + len(ship), "label": label}],
        }
        for ship in SHIPS
    ]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def test_learns_a_new_label_and_keeps_those_not_annotated(run, tmp_path):
    write(tmp_path / "in.jsonl")
    status, out, _ = run(
        "adapt", "in.jsonl", "-o", "new", "--steps", 80, "--describe", "SHIP=a ship"
    )
    assert status == 0
    assert ["SHIP", "0.0", "100.0"] in [line.split() for line in out.splitlines()]
    nlp = chartula.load(tmp_path / "new")
    doc = nlp("Ego Petrus comes dedi nauem Carina ecclesie pro centum solidis.")
    found = {(span.label_, span.text) for span in doc.spans["sc"]}
    assert {("SHIP", "Carina"), ("PER", "Petrus"), ("MON", "centum solidis")} <= found
    assert nlp.meta["descriptions"] == {"SHIP": "a ship"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.jsonl", "-o", "."], "exists already"),
        (["plain.txt", "-o", "new"], "two or more charters"),
        (["in.jsonl", "-o", "new", "--describe", "CART=a cart"], "example of CART"),
    ],
)
def test_refuses_with_the_cause(run, tmp_path, arguments, message):
    write(tmp_path / "in.jsonl")
    (tmp_path / "plain.txt").write_text("Ego Hugo.")
    status, _, errors = run("adapt", *arguments)
    assert status == 1 and message in errors
    assert not (tmp_path / "new").exists()
