"""Train the stacked tagger's embeddings on unlabelled charters.

OUTPUT gets text.txt (the tokens, one charter a line), vectors/ (floret's subword vectors, as a
spaCy pipeline) and characters.safetensors (the two character language models).
An interrupted run resumes; delete OUTPUT to start anew.
"""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import safetensors.torch
import spacy
from spacy.training.initialize import convert_vectors
from thinc.api import get_torch_default_device

from chartula import InputError
from chartula.nn.characters import character_models
from chartula.pipes.tokens import Tokens
from chartula.training import characters
from chartula.training.unlabelled import read_unlabelled


def write_once(path: Path, content: str, what: str) -> None:
    """What has been trained so far is kept, so a later run must ask for the same."""
    if path.exists() and path.read_text(encoding="utf-8") != content:
        raise InputError(f"{path.parent} was trained {what}: delete it, or choose another")
    path.write_text(content, encoding="utf-8")


def write_text(charters: Path, output: Path) -> Path:
    tokens = map(Tokens, read_unlabelled(charters))
    # A word that is broken at a line's end holds the line break.
    texts = (["".join(word.split()) for word in each.texts] for each in tokens)
    text = "".join(" ".join(words) + "\n" for words in texts if words)
    if not text:
        raise InputError(f"{charters} holds no words")
    write_once(output / "text.txt", text, "on other charters")
    return output / "text.txt"


def train_vectors(text: Path, output: Path, width: int, epochs: int) -> None:
    try:
        import floret
    except ImportError as error:
        raise InputError("the subword vectors need chartula's extra `stacked`") from error
    model = floret.train_unsupervised(
        str(text),
        model="skipgram",
        mode="floret",
        dim=width,
        epoch=epochs,
        bucket=50_000,
        hashCount=2,
        minn=4,
        maxn=5,
        minCount=2,
        thread=os.cpu_count(),
        verbose=0,
    )
    table, draft = output.with_suffix(".floret"), output.with_suffix(".partial")
    model.save_floret_vectors(str(table))
    nlp = spacy.blank("xx")
    convert_vectors(nlp, table, truncate=0, prune=-1, name="charters", mode="floret")
    nlp.to_disk(draft)
    draft.replace(output)
    table.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("charters", type=Path)
    add("output", type=Path)
    add("--minutes", type=float, default=60, help="for the two language models together")
    add("--character-width", type=int, default=1024)
    add("--vector-width", type=int, default=200)
    add("--vector-epochs", type=int, default=5)
    add("--gpu", type=int, default=-1, metavar="ID")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    text = write_text(args.charters, args.output)
    names = ("minutes", "character_width", "vector_width", "vector_epochs")
    settings = "".join(f"{name} {getattr(args, name):g}\n" for name in names)
    write_once(args.output / "settings.txt", settings, "with other settings (see settings.txt)")
    if not (args.output / "vectors").exists():
        train_vectors(text, args.output / "vectors", args.vector_width, args.vector_epochs)
    if args.gpu >= 0:
        spacy.require_gpu(args.gpu)
    spacy.util.fix_random_seed(0)
    lines = [[line] for line in text.read_text(encoding="utf-8").split("\n") if line]
    models: Any = character_models(width=args.character_width).to(get_torch_default_device())
    for name, model in zip(("forward", "backward"), models, strict=True):
        checkpoint = args.output / f"{name}-{args.character_width}.checkpoint"
        progress = characters.train(model, lines, seconds=30 * args.minutes, checkpoint=checkpoint)
        for read, perplexity in progress:
            print(f"{name}: {read:,} characters, perplexity {perplexity:.2f}", flush=True)
    safetensors.torch.save_model(models.cpu(), str(args.output / "characters.safetensors"))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
