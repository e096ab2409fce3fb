"""Convert the corpus of Kovács et al. (2026) to DocBins, split in two ways.

OUTPUT/stratified is the paper's split of sentences, 65/15/20. OUTPUT/by-charter keeps the
sentences of a charter together, so that none leaks into the test.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from spacy.tokens import Doc

from chartula import InputError, formats
from chartula.charter import mentions
from chartula.evaluation.splits import stratified
from chartula.formats import docbin
from chartula.labels import LABELS

SENTENCES = 458
SEED = 42
EXPECTED = f"""\
Expected the corpus of Consolo, Kovács and Vogeler (CC BY 4.0), from
https://doi.org/10.5281/zenodo.19009431: {SENTENCES} sentences with the 19 labels, as JSON Lines
of {{"text", "spans": [{{"start", "end", "label"}}]}} or in another format that chartula reads.
For a corpus of another size, use scripts/convert_kovacs.py with --sentences."""


def _read(path: Path, sentences: int, charter_key: str) -> list[Doc]:
    docs = list(formats.read(path))
    for meta in (doc.user_data["meta"] for doc in docs):
        meta.setdefault("lang", "lat")
        if meta.get(charter_key) is not None:
            meta["charter"] = str(meta[charter_key])
    labels = {span.label for doc in docs for span in mentions(doc)}
    if len(docs) != sentences:
        raise InputError(f"{path} holds {len(docs)} sentences")
    if not labels or labels - LABELS.keys():
        raise InputError(f"{path} has the labels {sorted(labels)}")
    return docs


def read(path: Path, sentences: int, charter_key: str) -> list[Doc]:
    try:
        return _read(path, sentences, charter_key)
    except InputError as error:
        raise InputError(f"{error}\n{EXPECTED}") from error


def by_charter(docs: list[Doc], charter_key: str) -> list[list[Doc]]:
    charters = defaultdict(list)
    for doc in docs:
        if (meta := doc.user_data["meta"]).get(charter_key) is None:
            raise InputError(
                f"no split by charter: sentence {doc.user_data['id']} has no {charter_key!r} among "
                f"{list(meta)}. Name the key of its charter with --charter-key"
            )
        charters[meta["charter"]].append(doc)
    return list(charters.values())


def write(units: list[list[Doc]], seed: int, folder: Path) -> None:
    for part, docs in stratified(units, seed).items():
        folder.mkdir(parents=True, exist_ok=True)
        docbin.write(docs, folder / f"{part}.spacy")
        print(f"{folder / part}.spacy: {len(docs)} sentences")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a file or a folder")
    parser.add_argument("output", type=Path)
    parser.add_argument("--charter-key", default="charter", help="names a sentence's charter")
    parser.add_argument("--sentences", type=int, default=SENTENCES)
    parser.add_argument("--seed", type=int, default=SEED)
    args = parser.parse_args()
    try:
        docs = read(args.corpus, args.sentences, args.charter_key)
        write([[doc] for doc in docs], args.seed, args.output / "stratified")
        write(by_charter(docs, args.charter_key), args.seed, args.output / "by-charter")
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
