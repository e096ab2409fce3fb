"""Train Flair's own stacked tagger as the peer of ours, and time the two side by side.

Flair needs transformers<5, so run this in an environment of its own: docs/torres.md says how.
Its embeddings learn from the same text as ours, at the same sizes, for the same time.
"""

import argparse
import signal
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from flair.data import Corpus, Dictionary, Sentence
from flair.embeddings import FlairEmbeddings, StackedEmbeddings, WordEmbeddings
from flair.models import LanguageModel, SequenceTagger
from flair.trainers import ModelTrainer
from flair.trainers.language_model_trainer import LanguageModelTrainer, TextCorpus
from gensim.models import FastText, KeyedVectors
from spacy.language import Language
from spacy.tokens import Doc

from chartula import formats
from chartula.charter import ENTITIES_KEY, mentions
from chartula.experiments import runs
from chartula.nn.decoding import Scored
from chartula.pipes.annotate import set_entities
from chartula.pipes.tokens import Tokens
from chartula.text.bio import PERSON, PLACE
from chartula.training.characters import ROWS, SEQUENCE_LENGTH

PARTS = ("train", "dev", "test", "external")
_SPLITS = 10
_FLAIR_BATCH = 32


def language_model(text: Path, folder: Path, forward: bool, width: int, seconds: float) -> Path:
    path = folder / f"{'forward' if forward else 'backward'}-{width}-{seconds:g}.pt"
    if path.exists():
        return path
    lines = text.read_text(encoding="utf-8").split("\n")
    (folder / "train").mkdir(parents=True, exist_ok=True)
    files = {f"train/{n}": lines[n::_SPLITS] for n in range(_SPLITS)}
    for name, part in (files | {"valid.txt": lines[::500], "test.txt": lines[::500]}).items():
        (folder / name).write_text("\n".join(part), encoding="utf-8")
    dictionary = Dictionary()
    for character in sorted({"\n"}.union(*lines)):
        dictionary.add_item(character)
    model = LanguageModel(dictionary, forward, hidden_size=width, nlayers=1)
    trainer = LanguageModelTrainer(model, TextCorpus(folder, dictionary, forward))
    # Its trainer has no limit of time, but stops in good order when it is interrupted.
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    trainer.train(folder / "log", SEQUENCE_LENGTH, mini_batch_size=ROWS, num_workers=0)
    if signal.setitimer(signal.ITIMER_REAL, 0)[0]:
        raise SystemExit("interrupted")
    model.save(path)
    return path


def word_vectors(text: Path, folder: Path, words: set[str], width: int, epochs: int) -> Path:
    """fastText's vectors for the corpus's words, which Flair then only looks up."""
    model = FastText(
        corpus_file=str(text), vector_size=width, sg=1, min_count=2, bucket=200_000, epochs=epochs
    )
    table = KeyedVectors(width)
    table.add_vectors(sorted(words), model.wv[sorted(words)])
    table.save(str(folder / "vectors.gensim"))
    return folder / "vectors.gensim"


def sentence(doc: Doc) -> Sentence:
    tokens = Tokens(doc)
    result = Sentence(tokens.texts)
    names = mentions(doc)
    bounds = tokens.covering([name[:2] for name in names], words_only=True).tolist()
    for name, (start, end) in zip(names, bounds, strict=True):
        if start < end:
            result[start:end].add_label(name.label, name.label)
    return result


class FlairPipe:
    def __init__(self, taggers: dict[str, SequenceTagger]) -> None:
        self.taggers = taggers

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in spacy.util.minibatch(docs, batch_size):
            sentences = list(map(sentence, batch))
            for alike in spacy.util.minibatch(sorted(sentences, key=len), _FLAIR_BATCH):
                # "gpu" leaves the embeddings where they are, for the second tagger.
                for tagger in self.taggers.values():
                    tagger.predict(alike, embedding_storage_mode="gpu")
            for doc, tagged in zip(batch, sentences, strict=True):
                index = Tokens(doc).indices.tolist()
                found = [
                    Scored(index[span[0].idx - 1], index[span[-1].idx - 1] + 1, label, span.score)
                    for label in self.taggers
                    for span in tagged.get_spans(label)
                ]
                set_entities(doc, ENTITIES_KEY, found)
                yield doc


def train(corpus: Corpus, embeddings: Any, label: str, folder: Path, epochs: int) -> None:
    """By AdamW at a falling rate, like ours, so that both have the same kind of schedule."""
    labels = corpus.make_label_dictionary(label, add_unk=False)
    tagger = SequenceTagger(embeddings, labels, label, hidden_size=256)
    ModelTrainer(tagger, corpus).fine_tune(
        folder,
        learning_rate=0.001,
        warmup_fraction=0.05,
        mini_batch_size=16,
        max_epochs=epochs,
        use_final_model_for_eval=False,
        embeddings_storage_mode="gpu",
    )


def compare_speed(pipelines: dict[str, Language], texts: list[str]) -> None:
    rounds = [[runs.words_per_second(nlp, texts) for nlp in pipelines.values()] for _ in range(3)]
    for name, speeds in zip(pipelines, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {statistics.median(speeds):,.0f} words/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="the folder of the DocBins")
    parser.add_argument("embeddings", type=Path, help="ours, from train_embeddings.py")
    parser.add_argument("runs", type=Path, help="must hold the run of `stacked`")
    parser.add_argument("--minutes", type=float, default=60, help="for both language models")
    parser.add_argument("--epochs", type=int, default=10, help="as many as ours has")
    parser.add_argument("--vector-epochs", type=int, default=5)
    args = parser.parse_args()
    ours = spacy.load(args.runs / "stacked" / "seed0" / "model-best")
    width = ours.get_pipe("bio").model.layers[0].shims[0].cfg["width"]  # type: ignore[attr-defined]
    paths = {part: path for part in PARTS if (path := args.sentences / f"{part}.spacy").exists()}
    text, folder = args.embeddings / "text.txt", args.embeddings / "flair"
    models = [language_model(text, folder, way, width, 30 * args.minutes) for way in (True, False)]
    run = args.runs / "flair" / "seed0"
    fingerprint = runs.fingerprint((args.epochs, args.vector_epochs), [*paths.values(), *models])
    if not runs.has_finished(run, fingerprint):
        parts = {part: list(map(sentence, formats.read(path))) for part, path in paths.items()}
        words = {token.text for part in parts.values() for each in part for token in each}
        vectors = word_vectors(text, folder, words, ours.vocab.vectors.shape[1], args.vector_epochs)
        stack = StackedEmbeddings(
            [WordEmbeddings(str(vectors)), *map(FlairEmbeddings, map(str, models))]
        )
        corpus = Corpus(parts["train"], parts["dev"], sample_missing_splits=False)
        with runs.recorded(run, fingerprint):
            for name in (PERSON, PLACE):
                train(corpus, stack, name, run / name, args.epochs)
    taggers = {name: SequenceTagger.load(run / name / "best-model.pt") for name in (PERSON, PLACE)}
    Language.factory("flair", func=lambda nlp, name: FlairPipe(taggers))
    peer = spacy.blank("xx", config={"nlp": {"tokenizer": ours.config["nlp"]["tokenizer"]}})
    peer.add_pipe("flair")
    for part in paths.keys() - {"train", "dev"}:
        runs.write_tagged(peer, paths[part], run / f"{part}.jsonl")
    compare_speed({"stacked": ours, "flair": peer}, runs.first_texts(paths["test"], 10_000))


if __name__ == "__main__":
    main()
