"""Each recipe, from its own config, on a tiny encoder."""

import shutil
from pathlib import Path

import pytest
import spacy
import torch
from spacy.util import fix_random_seed, load_config, load_model_from_config

from chartula import InputError
from chartula.charter import Mention, make_doc, mentions
from chartula.formats.inline import parse
from chartula.pipes.tokens import Tokens
from chartula.training.corpus import example, labelled
from chartula.training.noise import Labelled
from chartula.training.optimizer import two_rate_adamw

CONFIGS = Path(__file__).parents[2] / "configs"
GOLD = [
    parse("§intitulatio Ego {ACTOR {PER Hugo} de {LOC Ponte}}, §dispositio dedi {EST vineam}."),
    parse("§dispositio Vendi {EST terram}\nà {PER Odo}. §datatio Datum {LOC Parisius}."),
]


def build(recipe, encoder=None):
    model = "components.spans.model"
    overrides = {
        "light": {f"{model}.encoder.rows": 500, f"{model}.encoder.width": 32},
        "transformer": {f"{model}.encoder.name": encoder},
        "listener": {"components.transformer.model.name": encoder},
        "kovacs": {
            f"{model}.encoder.name": encoder,
            "initialize.components.spans.label_encoder.name": encoder,
            "initialize.components.spans.label_encoder.pooling": "mean",
        },
    }[recipe] | {f"{model}.hidden_width": 32}
    if recipe != "kovacs":
        overrides[f"{model}.context_width"] = 32
    fix_random_seed(0)
    nlp = load_model_from_config(
        load_config(CONFIGS / f"{recipe}.cfg", overrides, interpolate=True), auto_fill=True
    )
    examples = [example(nlp, labelled(doc)) for doc in GOLD]
    nlp.initialize(lambda: examples)
    return nlp, examples


def bounds(doc, key="sc"):
    return sorted(mention[:3] for mention in mentions(doc, key))


@pytest.fixture(scope="module", params=["light", "transformer", "listener", "kovacs"])
def trained(request):
    encoder = None if request.param == "light" else request.getfixturevalue("tiny_bert")
    nlp, examples = build(request.param, encoder)
    steps = 400 if request.param == "kovacs" else 120
    optimizer = two_rate_adamw(0.01, 0.003, steps=steps)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
        optimizer.step_schedules()
    return nlp


def test_overfits_saves_and_reloads(trained, tmp_path):
    trained.to_disk(tmp_path)
    reloaded = spacy.load(tmp_path)
    for gold in GOLD:
        doc, again = trained(gold.text), reloaded(gold.text)
        assert bounds(doc) == bounds(again) == bounds(gold)
        scores = doc.spans["sc"].attrs["scores"]
        assert again.spans["sc"].attrs["scores"] == pytest.approx(scores, abs=0.02)
        if trained.get_pipe("spans").zones_key:
            assert bounds(again, "zones") == bounds(gold, "zones")
    assert trained.evaluate([example(trained, labelled(doc)) for doc in GOLD])["exact_f"] == 1


def test_empty_texts_train_and_tag(trained):
    blank = ["", " \n "]
    assert [bounds(doc) for doc in trained.pipe([*blank, GOLD[0].text])] == [
        [],
        [],
        bounds(GOLD[0]),
    ]
    empty = [example(trained, Labelled(text, [], [])) for text in blank]
    assert trained.update(empty, sgd=False)["spans"] == 0


def test_the_encoder_reads_to_the_end(trained):
    def last_vector(ending):
        doc = trained("abcdefghijklmnopqrst " * 60 + ending)
        return trained.get_pipe("spans").model.predict([doc])[0][-1]

    assert abs(last_vector("Hugo") - last_vector("vineam")).max() > 0.01


def test_a_transformer_reads_a_text_in_capitals_as_lower_case(tiny_bert, tmp_path):
    from transformers import BertTokenizer

    cased = shutil.copytree(tiny_bert, tmp_path / "cased")
    vocab = BertTokenizer.from_pretrained(tiny_bert).get_vocab()
    BertTokenizer(vocab=vocab, do_lower_case=False, model_max_length=512).save_pretrained(cased)
    nlp, _ = build("transformer", str(cased))
    lower, upper, mixed = (
        nlp.get_pipe("spans").model.predict([nlp.make_doc(text)])[0].tolist()
        for text in ("ego iuo dedi vineam", "EGO İUO DEDI vineam", "Ego Iuo dedi vineam")
    )
    assert upper == lower != mixed


def test_label_vectors_are_frozen_and_stored(tiny_bert, tmp_path):
    nlp, examples = build("kovacs", tiny_bert)
    before = nlp.get_pipe("spans").head.module.label_layer.vectors.clone()
    nlp.update(examples, sgd=two_rate_adamw(0.1))
    nlp.to_disk(tmp_path)
    gone = {"initialize.components.spans.label_encoder.name": "gone"}
    loaded = spacy.load(tmp_path, config=gone | {"components.spans.model.encoder.name": "gone"})
    stored = loaded.get_pipe("spans").head.module.label_layer.vectors
    torch.testing.assert_close(stored, before, atol=1e-3, rtol=0)


@pytest.mark.parametrize("recipe", ["transformer", "listener"])
def test_pretrained_weights_have_their_own_rate(recipe, tiny_bert):
    nlp, examples = build(recipe, tiny_bert)
    shims = [shim for _, pipe in nlp.pipeline for node in pipe.model.walk() for shim in node.shims]
    weights = {name: p for shim in shims for name, p in shim._model.named_parameters()}
    before = {name: p.detach().clone() for name, p in weights.items()}
    nlp.update(examples, sgd=False)
    for _, pipe in nlp.pipeline:
        pipe.finish_update(two_rate_adamw(0.01, 0.0001, weight_decay=0))
    # Adam's first step is as long as the rate.
    moved = {name: (p - before[name]).abs().max().item() for name, p in weights.items()}
    [pretrained] = [step for name, step in moved.items() if name.endswith("value.weight")]
    assert (pretrained, moved["embedder.project.weight"]) == pytest.approx((1e-4, 1e-2), rel=0.01)


def test_a_gold_span_inside_a_token_takes_the_token():
    nlp, _ = build("light")
    reference = make_doc("ego  (Hugoa).", spans=[Mention(5, 10, "PER"), Mention(11, 13, "LOC")])
    tagger = nlp.get_pipe("spans")
    gold = tagger._gold(reference, Tokens(nlp.make_doc(reference.text)), "cpu")
    assert gold.spans.tolist() == [[2, 3, tagger.labels.index("PER")]]


def test_an_unknown_label_is_refused():
    nlp, _ = build("light")
    with pytest.raises(InputError, match="SHIP"):
        nlp.update([example(nlp, labelled(parse("{SHIP navis}")))])


def test_two_threads_tag_as_one_does(bundled, sample):
    texts = [doc.text for doc in sample] * 3
    alone = [mentions(bundled(text)) for text in texts]
    torch.set_num_threads(2)
    try:
        assert [mentions(doc) for doc in bundled.pipe(texts)] == alone
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)
