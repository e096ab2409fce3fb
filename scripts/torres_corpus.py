"""Make DocBins of PERS and LOC for the experiments of Torres Aguilar (2022).

OUTPUT gets `charters/`, `sentences/`, and the sentences of each language in `lat/`, `fro/` and
`spa/`. Each holds train, dev, test and, where there is one, the external test.
"""

import argparse
import hashlib
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.tokens import Doc

from chartula import InputError, formats
from chartula.charter import make_doc, mentions
from chartula.evaluation.splits import excerpt, sentence_bounds
from chartula.formats import docbin
from chartula.formats.options import DEFAULTS, ReadOptions, decode_lines
from chartula.pipes.annotate import set_flat_view
from chartula.text.schemes import from_edition

Parts = dict[str, list[Doc]]

# Each file of the paper's corpus, with its number of charters.
FILES = {
    "train": ("train_set_all_17_03_2022.txt", 5911),
    "dev": ("val_set_all_17_03_2022.txt", 441),
    "test": ("test_set_all_17_03_2022.txt", 1036),
    "external": ("Nesle_Eslonza.txt", 188),
}
LANGUAGES = {"lat": "lat", "latin": "lat", "fr": "fro", "es": "spa", "spanish": "spa"}
EXPECTED = """\
Expected the corpus of Torres Aguilar (2022), CC BY 4.0, https://doi.org/10.5281/zenodo.6463699:
five columns of token, PERS tag, LOC tag, language and charter id.
`spacy project assets --extra` fetches all but Nesle_Eslonza.txt, which is in that archive."""

EXTERNAL_CARTULARIES = ("corbeil-s-spire", "roche")
WORDS = {
    "train": {"lat": 75_000, "fro": 25_000},
    "dev": {"lat": 6_000, "fro": 2_000},
    "test": {"lat": 15_000, "fro": 5_000},
}


def _papers_file(path: Path) -> list[Doc]:
    rows = (line.split("\t") for line in decode_lines(path, DEFAULTS) if line)
    names = {row[4].strip(): row[3].strip() for row in rows if len(row) > 4 and row[0].strip()}
    docs = list(formats.read(path, ReadOptions(format="conll", column="1", id_column="5")))
    repeats: Counter[str] = Counter()
    for doc in docs:
        id = doc.user_data["id"]
        if (language := LANGUAGES.get(names.get(id, "").lower())) is None:
            raise InputError(f"{path}: charter {id} has the language {names.get(id)!r}")
        doc.user_data["meta"]["lang"] = language
        repeats[id] += 1
        if repeats[id] > 1:  # sentences find their charter by its id
            doc.user_data["id"] = f"{id} ({repeats[id]})"
    return docs


def papers_corpus(folder: Path) -> Parts:
    parts = {}
    for part, (name, charters) in FILES.items():
        if part == "external" and not (folder / name).exists():
            print(f"There is no {folder / name}, and so no Table 6.")
            continue
        try:
            parts[part] = _papers_file(folder / name)
        except (InputError, OSError) as error:
            raise InputError(f"{error}\n{EXPECTED}") from error
        if len(parts[part]) != charters:
            print(f"{name} holds {len(parts[part])} charters, where the paper has {charters}.")
    return parts


def ile_de_france(path: Path) -> Parts:
    """Whole cartularies are the external test. The rest is dealt by a hash of each id."""
    parts: Parts = {part: [] for part in FILES}
    words: Counter[tuple[str, str]] = Counter()
    docs = formats.read(path)
    for doc in sorted(docs, key=lambda doc: hashlib.sha256(doc.user_data["id"].encode()).digest()):
        text, language = doc.text, doc.user_data["meta"]["lang"]
        part = next((p for p in WORDS if words[p, language] < WORDS[p][language]), None)
        if doc.user_data["id"].split("/")[1] in EXTERNAL_CARTULARIES:
            part = "external"
        if part:
            words[part, language] += len(text.split())
            spans = from_edition(text, mentions(doc))
            parts[part].append(make_doc(text, **doc.user_data, spans=spans))
    return parts


def _blocks(doc: Doc) -> Iterable[tuple[int, int]]:
    return (block.span() for block in re.finditer(r"[^\n]+", doc.text))


def write(parts: Parts, bounds: Callable[[Doc], Iterable[tuple[int, int]]], output: Path) -> None:
    languages = {doc.user_data["meta"]["lang"] for doc in parts["train"]}
    for part, charters in parts.items():
        sentences = [excerpt(doc, start, end) for doc in charters for start, end in bounds(doc)]
        for doc in sentences:
            set_flat_view(doc)  # for spaCy's `ner`
        forms = {"charters": charters, "sentences": sentences} | {
            language: [doc for doc in sentences if doc.user_data["meta"]["lang"] == language]
            for language in sorted(languages)
        }
        for form, docs in forms.items():
            (output / form).mkdir(parents=True, exist_ok=True)
            docbin.write(docs, output / form / f"{part}.spacy")
            words = sum(len(doc.text.split()) for doc in docs)
            labels = Counter(span.label_ for doc in docs for span in doc.spans["sc"])
            names = ", ".join(f"{count} {label}" for label, count in sorted(labels.items()))
            print(f"{form}/{part}: {len(docs)} texts, {words} words, {names}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=("ours", "paper"))
    parser.add_argument("data", type=Path, help="holds torres/, or benchmarks/ile-de-france.jsonl")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    if args.corpus == "paper":
        write(papers_corpus(args.data / "torres"), _blocks, args.output)
    else:
        parts = ile_de_france(args.data / "benchmarks" / "ile-de-france.jsonl")
        write(parts, sentence_bounds, args.output)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
