"""Fine-tune the GLiNER component, counting epochs and patience as Kovács et al. (2026) do."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import fix_random_seed, minibatch
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import get_linear_schedule_with_warmup

from chartula.charter import mentions
from chartula.errors import InputError
from chartula.evaluation.metrics import score
from chartula.nn.dropout import use_fast_dropout
from chartula.pipes.gliner import GlinerPipe
from chartula.pipes.gliner_network import Network, Passage
from chartula.pipes.tokens import Tokens

Target = tuple[int, int, str]  # first word of a passage, width - 1, label
Example = tuple[Passage, list[Target]]


@dataclass(frozen=True, kw_only=True)
class Settings:
    max_epochs: int = 20
    patience: int = 5  # epochs without a better exact F1 on dev
    steps_per_epoch: int | None = None  # fewer than all, for a trial
    batch_size: int = 4
    encoder_learn_rate: float = 1e-5
    learn_rate: float = 5e-5
    freeze_embeddings: bool = True  # of word pieces: most of a multilingual encoder's weights
    seed: int = 0


class Epoch(NamedTuple):
    number: int
    loss: float
    exact: float
    overlap: float
    is_best: bool


def fine_tune(
    nlp: Language, train: Sequence[Doc], dev: Sequence[Doc], settings: Settings
) -> Iterator[Epoch]:
    """Yields after each epoch. Save the pipeline whenever that one `is_best`."""
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, GlinerPipe)]
    if len(pipes) != 1:
        raise InputError("expected a pipeline with one chartula_gliner component")
    (pipe,) = pipes
    for name, docs in (("training", train), ("dev", dev)):
        if not any(span.label in pipe.labels for doc in docs for span in mentions(doc)):
            raise InputError(f"the {name} charters have no span with one of GLiNER's labels")
    fix_random_seed(settings.seed)
    network = pipe.network
    use_fast_dropout(network.model)
    examples = _examples(nlp, network, train)
    steps = settings.steps_per_epoch or -(-len(examples) // settings.batch_size)
    optimizer = _optimizer(network, settings)
    total = steps * settings.max_epochs
    schedule = get_linear_schedule_with_warmup(optimizer, total // 20, total)

    best = (-1.0, 0.0)
    best_number = 0
    for number in range(1, settings.max_epochs + 1):
        network.model.train()
        loss = 0.0
        for batch in _batches(examples, settings.batch_size)[:steps]:
            loss += sum(_backpropagate(network, batch, labels) for labels in network.groups)
            torch.nn.utils.clip_grad_norm_(network.model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        predicted = pipe.pipe(nlp.make_doc(doc.text) for doc in dev)
        scores = score(zip(dev, predicted, strict=True), pipe.key)
        exact = scores["exact"]["f"]
        # A new head finds nothing at first: until it does, a falling loss counts as progress.
        if (progress := (exact, 0.0 if exact else -loss)) > best:
            best, best_number = progress, number
        yield Epoch(number, loss / steps, exact, scores["overlap"]["f"], best_number == number)
        if number - best_number >= settings.patience:
            return


def _batches(examples: list[Example], size: int) -> list[list[Example]]:
    """Of about the same length, as GLiNER scores every span of the padding too."""
    alike = sorted(examples, key=lambda example: len(example[0].words) * random.uniform(0.8, 1.2))
    batches = list(minibatch(alike, size))
    random.shuffle(batches)
    return batches


def _optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    groups: list[dict] = [{"params": []}, {"params": [], "lr": settings.encoder_learn_rate}]
    for name, weights in network.model.named_parameters():
        weights.requires_grad = not (settings.freeze_embeddings and "word_embeddings" in name)
        is_pretrained = ".bert_layer." in name or ".labels_encoder." in name
        groups[is_pretrained]["params"].append(weights)
    return torch.optim.AdamW(groups, lr=settings.learn_rate, fused=True)


def _examples(nlp: Language, network: Network, train: Sequence[Doc]) -> list[Example]:
    examples = []
    total = learnt = 0
    for reference in train:
        gold = mentions(reference)
        tokens = Tokens(nlp.make_doc(reference.text))
        bounds = tokens.covering([span[:2] for span in gold], words_only=True).tolist()
        spans = [
            (tokens.indices[start], tokens.indices[end - 1] + 1, span.label)
            for (start, end), span in zip(bounds, gold, strict=True)
            if start < end and span.label in network.prompts
        ]
        shown = set()
        for passage in network.passages(tokens.doc):
            targets = []
            for number, (start, end, label) in enumerate(spans):
                if passage.tokens[0] <= start and end <= passage.tokens[-1] + 1:
                    first, after = np.searchsorted(passage.tokens, [start, end]).tolist()
                    if 0 < after - first <= network.max_width:
                        targets.append((first, after - first - 1, label))
                        shown.add(number)
            examples.append((passage, targets))
        total, learnt = total + len(gold), learnt + len(shown)
    if learnt < total:
        logging.getLogger("chartula").warning(
            "%d of %d spans cannot be learnt: they have another label, or exceed %d tokens or "
            "the overlap of the windows",
            *(total - learnt, total, network.max_width),
        )
    return examples


def _backpropagate(network: Network, batch: Sequence[Example], labels: list[str]) -> float:
    """GLiNER's summed cross-entropy, but from logits: its own clamps away large errors."""
    logits, exists = network.logits([passage for passage, _ in batch], labels)
    truth = torch.zeros_like(logits)
    for row, (_, targets) in enumerate(batch):
        for first, extra, label in targets:
            if label in labels:
                truth[row, first, extra, labels.index(label)] = 1
    loss = binary_cross_entropy_with_logits(logits[exists], truth[exists], reduction="sum")
    loss.backward()
    return loss.item()
