import subprocess
import sys

import spacy
from spacy.tokens import DocBin

import chartula.pipes.values  # noqa: F401  (registers the factory)
from chartula.charter import Mention, make_doc

TEXT = "Odo comes dedit X. Datum anno MCCLXIII."
SPANS = [
    Mention(0, 9, "ACTOR"),
    Mention(0, 3, "PER"),
    Mention(16, 17, "MON"),
    Mention(16, 17, "NUM"),
    Mention(25, 38, "DAT"),
]


def pipeline():
    nlp = spacy.blank("xx")
    nlp.add_pipe("chartula_values")
    return nlp


def test_results_survive_saving_and_tell_equal_bounds_apart(tmp_path):
    pipeline().to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    stored = DocBin(store_user_data=True, docs=[nlp(make_doc(TEXT, spans=SPANS, vocab=nlp.vocab))])
    (doc,) = DocBin(store_user_data=True).from_bytes(stored.to_bytes()).get_docs(nlp.vocab)
    actor, name, money, number, date = doc.spans["sc"]
    assert (actor._.actor["name"], name._.actor) == ("Odo", None)
    assert (money._.value, number._.value) == (None, 10)
    assert date._.value["date"] == doc._.issued == "1263"
    assert doc[0:3]._.value is None


def test_an_untagged_text_has_no_values():
    doc = pipeline()(TEXT)
    assert (doc._.issued, doc[0:1]._.value, doc.spans) == (None, None, {})


def test_spans_in_any_order_find_their_values():
    nlp = pipeline()
    doc = nlp(make_doc(TEXT, spans=SPANS[::-1], vocab=nlp.vocab))
    assert [bool(span._.value or span._.actor) for span in doc.spans["sc"]] == [1, 1, 0, 0, 1]


def test_importing_the_factory_loads_no_rules_and_sets_no_extension():
    code = (
        "import sys, chartula.pipes.values as pipe; "
        "sys.exit('chartula.index.values' in sys.modules or pipe.Span.has_extension('value'))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
