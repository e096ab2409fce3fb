"""Each BIO tagger, from its own config, on tiny encoders."""

import random
import shutil
from itertools import pairwise

import pytest
import spacy
import torch
from spacy.util import fix_random_seed, load_config, load_model_from_config

from chartula import InputError
from chartula.charter import mentions
from chartula.formats.inline import parse
from chartula.text import bio
from chartula.training.corpus import example, labelled
from chartula.training.optimizer import two_rate_adamw

GOLD = [
    parse("Ego {PERS Hugo de {LOC Ponte}}, dedi vineam apud {LOC Sanctum Clodoaldum}."),
    parse("Vendi terram\nà {PERS Odo}. Datum {LOC Parisius}."),
]


@pytest.fixture
def build(request, pytestconfig):
    def build(recipe, mode="nested", **overrides):
        if recipe == "torres":
            overrides["components.bio.model.encoder.name"] = request.getfixturevalue("tiny_bert")
        elif "paths.vectors" not in overrides:
            folder = request.getfixturevalue("tiny_embeddings")
            overrides["paths.characters"] = str(folder / "characters.safetensors")
            overrides["paths.vectors"] = str(folder / "vectors")
            overrides["components.bio.model.lstm_width"] = 16
            overrides["components.bio.model.dropout"] = 0.1
        path = pytestconfig.rootpath / "configs" / f"{recipe}.cfg"
        config = load_config(path, overrides | {"components.bio.mode": mode}, interpolate=True)
        fix_random_seed(0)
        nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize(lambda: examples(nlp))
        return nlp

    return build


def examples(nlp, gold=GOLD):
    return [example(nlp, labelled(doc)) for doc in gold]


def train(nlp, gold=GOLD, steps=80):
    optimizer = two_rate_adamw(0.03, 0.003, steps=steps)
    for _ in range(steps):
        nlp.update(examples(nlp, gold), sgd=optimizer)
        optimizer.step_schedules()


def names(doc, key="sc"):
    return [(span.text, span.label_) for span in doc.spans[key]]


@pytest.mark.parametrize("mode", bio.MODES)
@pytest.mark.parametrize("recipe", ["torres", "stacked"])
def test_overfits_saves_and_reloads(build, recipe, mode, tmp_path):
    nlp = build(recipe, mode)
    train(nlp)
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        blank, first, second = pipeline.pipe([" \n", GOLD[0].text, GOLD[1].text])
        inner = [] if mode == "flat" else [("Ponte", "LOC")]
        assert names(first) == [("Hugo de Ponte", "PERS"), *inner, ("Sanctum Clodoaldum", "LOC")]
        assert [ent.text for ent in first.ents] == ["Hugo de Ponte", "Sanctum Clodoaldum"]
        assert (names(second), names(blank), names(pipeline(""))) == (names(GOLD[1]), [], [])
        assert all(0.5 < mention.score <= 1 for mention in mentions(first))


@pytest.mark.parametrize("mode", bio.MODES)
def test_an_untrained_tagger_decodes_only_valid_sequences(build, mode):
    tagger = build("torres", mode).get_pipe("bio")
    torch.manual_seed(0)
    texts = [10 * torch.randn(length, 32) for length in range(1, 30)]
    for classifier, column in zip(tagger.head.set_training(False), tagger.columns, strict=True):
        numbers = classifier.predict(texts)[0]
        assert len(numbers.unique()) == len(column)
        for text in numbers.split(list(map(len, texts))):
            tags = ["O", *(column[number] for number in text)]
            assert all(bio.may_follow(*pair) for pair in pairwise(tags))


@pytest.mark.parametrize("recipe", ["torres", "stacked"])
def test_a_name_is_found_at_the_end_of_a_long_charter(build, recipe):
    rng = random.Random(0)
    words = ["dedi ", "vineam ", "et ", "{PERS Odo} "]
    nlp = build(recipe)
    train(nlp, [parse("".join(rng.choices(words, k=length)).strip()) for length in (9, 30, 70)])
    doc = nlp("dedi vineam et " * 700 + "Odo dedi")
    assert (names(doc)[-1], doc.spans["sc"][-1].start) == (("Odo", "PERS"), 2100)


def test_it_shares_a_transformer_with_the_span_component(tiny_bert, pytestconfig):
    config = load_config(
        pytestconfig.rootpath / "configs" / "listener.cfg",
        {"components.transformer.model.name": tiny_bert},
        interpolate=True,
    )
    config["components"]["spans"]["model"] |= {"context_width": 32, "hidden_width": 32}
    fix_random_seed(0)
    nlp = load_model_from_config(config, auto_fill=True)
    listener = config["components"]["spans"]["model"]["encoder"]
    model = {"@architectures": "chartula.BioModel.v1", "encoder": listener}
    nlp.add_pipe("chartula_bio", config={"model": model, "spans_key": "names"})
    gold = [parse("Ego {ACTOR {PER Hugo} de {LOC Ponte}} dedi {EST vineam}.")]
    nlp.initialize(lambda: examples(nlp, gold))
    train(nlp, gold, steps=120)
    doc = nlp(gold[0].text)
    assert len(nlp.get_pipe("transformer").listeners) == 2
    assert names(doc, "names") == [("Hugo de Ponte", "PERS"), ("Ponte", "LOC")]
    assert sorted(names(doc)) == sorted(names(gold[0]))
    assert nlp.evaluate(examples(nlp, gold))["bio_f"] == 1


def test_the_papers_transformer_has_a_plain_linear_head(build):
    head = build("torres").get_pipe("bio").head.module
    learnt = {name for name, weights in head[0].named_parameters() if weights.requires_grad}
    assert learnt == {"linear.weight", "linear.bias"}


def test_frozen_layers_stay_as_they_were(build):
    nlp = build("torres", **{"components.bio.model.encoder.frozen_layers": 1})
    encoder = nlp.get_pipe("bio").model.layers[0].shims[0].module
    before = {name: weights.clone() for name, weights in encoder.state_dict().items()}
    train(nlp, steps=2)
    torch.testing.assert_close(encoder.state_dict(), before, atol=0, rtol=0)


def test_a_stacked_tagger_loads_without_its_embedding_files(build, tiny_embeddings, tmp_path):
    copy = shutil.copytree(tiny_embeddings, tmp_path / "embeddings")
    paths = {
        "paths.characters": f"{copy}/characters.safetensors",
        "paths.vectors": f"{copy}/vectors",
    }
    nlp = build("stacked", **paths)
    nlp.to_disk(tmp_path / "model")
    shutil.rmtree(copy)
    models = [each.get_pipe("bio").model for each in (nlp, spacy.load(tmp_path / "model"))]
    before, after = (model.predict([nlp.make_doc("Ego Hugo")])[0] for model in models)
    assert after == pytest.approx(before, abs=0.02)
    with pytest.raises(InputError, match="train_embeddings"):
        build("stacked", **{"paths.vectors": None})


def test_wrong_settings_and_data_are_refused():
    nlp = spacy.blank("xx")
    with pytest.raises(InputError, match="flat-nested, not deep"):
        nlp.add_pipe("chartula_bio", config={"mode": "deep"})
    nlp.add_pipe("chartula_bio")
    with pytest.raises(InputError, match="no PERS"):
        nlp.initialize(lambda: examples(nlp, [parse("{SHIP navis}")]))
