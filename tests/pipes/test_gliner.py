import random
import socket
import string
from pathlib import Path

import pytest
import spacy

from chartula import InputError
from chartula.charter import mentions
from chartula.formats.inline import parse
from chartula.labels import LABELS

pytest.importorskip("gliner")
from transformers import BertConfig, BertModel, BertTokenizer

from chartula.pipes.gliner_training import Settings, fine_tune

CONFIGS = Path(__file__).parents[2] / "configs"
SCHEME = {name: LABELS[name].description for name in ("PER", "ACTOR", "LOC")}
FILLER = ["et", "in", "cum", "dedit", "terra"]
NAMES = "{ACTOR {PER Otto} de {LOC Ponte}}"
EXPECTED = [("Otto de Ponte", "ACTOR"), ("Otto", "PER"), ("Ponte", "LOC")]


def filler(words):
    return " ".join(random.Random(words).choices(FILLER, k=words))


def found(doc):
    return [(span.text, span.label_) for span in doc.spans["sc"]]


def new_gliner(folder, labels, bi_encoder=False):
    """On a random BERT of 128 positions, with a piece for each letter."""
    words = [*FILLER, "otto", "de", *" ".join(SCHEME.values()).replace(",", " ,").split()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *string.ascii_lowercase]
    pieces = dict.fromkeys(pieces + [f"##{letter}" for letter in string.ascii_lowercase])
    vocab = {piece: index for index, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=128).save_pretrained(folder)
    spacy.util.fix_random_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 128}
    encoder = BertConfig(vocab_size=len(vocab), num_hidden_layers=1, num_attention_heads=2, **sizes)
    bert = BertModel(encoder)
    bert.embeddings.word_embeddings.weight.data *= 50  # so that words count, and not positions
    bert.save_pretrained(folder)
    config = spacy.util.load_config(CONFIGS / "gliner.cfg")
    config["components"]["gliner"]["labels"] = labels
    start = config["initialize"]["components"]["gliner"]
    start["max_width"] = 4
    start["architecture"] |= {"model_name": str(folder), "hidden_size": 32, "dropout": 0.0}
    start["architecture"] |= {"labels_encoder": str(folder)} if bi_encoder else {}
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    return nlp


@pytest.fixture(scope="module", params=["uni-encoder", "bi-encoder"])
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gliner")
    nlp = new_gliner(folder / "encoder", SCHEME, request.param == "bi-encoder")
    docs = [parse(f"{filler(n)} {NAMES} {filler(n * 7 % 12)}".strip()) for n in range(0, 84, 12)]
    docs += [parse(f"{filler(n)} {NAMES} {filler(70 - n)}".strip()) for n in range(0, 70, 14)]
    rates = {"learn_rate": 0.01, "encoder_learn_rate": 0.003, "freeze_embeddings": False}
    settings = Settings(max_epochs=40, patience=40, batch_size=2, **rates)
    *_, last = fine_tune(nlp, docs, docs[:2], settings)
    assert last.exact == 1
    nlp.to_disk(folder / "saved")
    return nlp, folder / "saved"


def test_a_new_model_finds_nothing_even_at_a_low_threshold(tmp_path):
    nlp = new_gliner(tmp_path, SCHEME)
    nlp.get_pipe("gliner").threshold = 0.05
    assert found(nlp("et Otto de Ponte dedit")) == []


def test_finds_a_name_at_the_end_of_6000_tokens(trained):
    doc = trained[0](filler(5997) + " Otto de Ponte")
    assert (len(doc), found(doc), doc.spans["sc"][0].end) == (6000, EXPECTED, 6000)


def test_finds_each_name_once_wherever_the_windows_end(trained):
    text = " \x07 ".join(f"{filler(n)}\n Otto de Ponte" for n in range(5, 30))
    long, empty, short = trained[0].pipe([text, "", "et Otto de Ponte"])
    assert (found(long), found(empty), found(short)) == (EXPECTED * 25, [], EXPECTED)


def test_reloads_without_a_network_or_its_encoder(trained, monkeypatch):
    nlp, folder = trained
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: attempts.append(args))
    monkeypatch.setattr(socket.socket, "connect", lambda *args: attempts.append(args))
    text = f"{filler(300)} Otto de Ponte {filler(9)}"
    hidden = (folder.parent / "encoder").rename(folder.parent / "hidden")
    try:
        doc = spacy.load(folder)(text)
    finally:
        hidden.rename(folder.parent / "encoder")
    assert (mentions(doc), found(doc), attempts) == (mentions(nlp(text)), EXPECTED, [])
    assert all(0.5 <= span.score <= 1 for span in mentions(doc))


def assembled(name, overrides):
    config = spacy.util.load_config(CONFIGS / f"gliner-{name}.cfg", overrides)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    nlp.initialize()
    return nlp


@pytest.mark.parametrize("name", ["bi-large", "multi", "medieval"])
def test_a_checkpoint_answers_with_the_users_codes(trained, name):
    overrides = {
        "initialize.components.gliner.checkpoint": str(trained[1] / "gliner"),
        "components.gliner.labels": {f"MY_{code}": text for code, text in SCHEME.items()},
    }
    doc = assembled(name, overrides)("et Otto de Ponte")
    assert found(doc) == [(text, f"MY_{code}") for text, code in EXPECTED]


def test_stock_gliner_spacy_gives_codes(trained):
    pytest.importorskip("gliner_spacy")
    overrides = {
        "components.gliner.checkpoint": str(trained[1] / "gliner"),
        "components.gliner.labels": SCHEME,
    }
    assert set(found(assembled("stock", overrides)("et Otto de Ponte"))) == set(EXPECTED)


def test_prompts_never_push_text_out_of_the_encoder(tmp_path):
    nlp = new_gliner(tmp_path, {f"L{n}": f"{SCHEME['LOC']} {n}" for n in range(12)})
    network = nlp.get_pipe("gliner").network
    doc = nlp.make_doc(f"{filler(200)} {'x' * 900} " * 2)
    assert sum(map(len, network.groups)) == 12 > len(network.groups) > 1
    read = set()
    for passage in network.passages(doc):
        for labels in network.groups:
            inputs = [{"tokenized_text": passage.words, "ner": None}]
            batch = network.collate(inputs, entity_types=[network.prompts[x] for x in labels])
            assert batch["words_mask"].max() == len(passage.words)
        read.update(passage.tokens)
    assert len(read) == len(doc)


def test_training_stops_when_patience_runs_out_and_tells_what_it_cannot_learn(tmp_path, caplog):
    nlp = new_gliner(tmp_path, SCHEME)
    nlp.get_pipe("gliner").threshold = 0  # so that it finds Otto from the start
    docs = [parse("{PER Otto}"), parse(f"{{ACTOR {filler(5)}}} {{NUM et}}")]
    settings = Settings(learn_rate=0, encoder_learn_rate=0)
    nlp.get_pipe("gliner").network.groups = [["PER"]]
    assert [epoch.is_best for epoch in fine_tune(nlp, docs, docs[:1], settings)] == [1, *[0] * 5]
    assert "2 of 3 spans cannot be learnt" in caplog.text


def test_labels_need_descriptions_of_their_own():
    with pytest.raises(InputError, match="description of its own"):
        spacy.blank("xx").add_pipe("chartula_gliner", config={"labels": {"A": "x", "B": "x"}})
