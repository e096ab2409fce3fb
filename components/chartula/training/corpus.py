"""The training stream: gold charters, mixed with a teacher's, shuffled and noisy."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from chartula.charter import ENTITIES_KEY, ZONES_KEY, make_doc, mentions
from chartula.errors import InputError
from chartula.training.noise import Labelled, Noise
from chartula.training.swapping import Swapper


def labelled(doc: Doc) -> Labelled:
    groups = (mentions(doc, key) if key in doc.spans else None for key in (ENTITIES_KEY, ZONES_KEY))
    return Labelled(doc.text, *groups)


def example(nlp: Language, charter: Labelled) -> Example:
    reference = make_doc(charter.text, spans=charter.spans, zones=charter.zones, vocab=nlp.vocab)
    return Example(nlp.make_doc(charter.text), reference)


def _read(path: Path) -> list[Labelled]:
    files = sorted(path.glob("*.spacy")) if path.is_dir() else [path]
    charters = [labelled(doc) for f in files for doc in DocBin().from_disk(f).get_docs(Vocab())]
    if not charters:
        raise InputError(f"{path} holds no charters")
    return charters


def _new_labels_first(charters: list[Labelled]) -> list[Labelled]:
    """spaCy shows components only the first 100 examples of a stream when it initializes them."""
    seen: set[str] = set()
    first: list[Labelled] = []
    rest: list[Labelled] = []
    for charter in charters:
        labels = {mention.label for mention in (charter.spans or []) + (charter.zones or [])}
        (rest if labels <= seen else first).append(charter)
        seen |= labels
    return first + rest


def _endless(charters: list[Labelled], rng: random.Random) -> Iterator[Labelled]:
    while charters:
        yield from rng.sample(charters, len(charters))


@registry.readers("chartula.TrainingStream.v1")
class TrainingStream:
    """For `max_epochs = -1`. Each call is an epoch over the DocBins at `path` and `extra`,
    with fresh noise, and with `silver_ratio` charters from `silver` for each of theirs.
    `swap_share` of the short entities are replaced by others of their label."""

    def __init__(
        self,
        path: Path | None,
        noise: Noise,
        silver: Path | None = None,
        silver_ratio: float = 3.0,
        extra: Path | None = None,
        swap_share: float = 0.0,
    ) -> None:
        if path is None:
            raise InputError("no training data: set paths.train")
        self.noise = noise
        self.rng = random.Random(random.random())  # follows the config's seed
        self.gold = _read(Path(path)) + (_read(Path(extra)) if extra else [])
        taught = _read(Path(silver)) if silver else []
        self.silver = _endless(taught, self.rng)
        self.swap = Swapper(self.gold + taught, swap_share)
        self.silver_count = round(silver_ratio * len(self.gold))

    def __call__(self, nlp: Language) -> Iterator[Example]:
        epoch = [*self.gold, *islice(self.silver, self.silver_count)]
        self.rng.shuffle(epoch)
        for charter in _new_labels_first(epoch):
            yield example(nlp, self.noise(self.swap(charter, self.rng), self.rng))
