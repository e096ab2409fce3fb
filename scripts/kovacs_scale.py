"""Make DocBins of charters19 at the scale of Kovács et al. (2026): about 300 training sentences.

OUTPUT/sentences and OUTPUT/charters hold the same words, as sentences and as whole charters with
zones. Each has train.spacy from the fixed list, and dev.spacy and test.spacy from the Latin
charters of those splits.
"""

import argparse
import csv
import random
import re
import sys
from pathlib import Path

from spacy.tokens import Doc

from chartula import InputError, formats
from chartula.evaluation.splits import excerpt, sentence_bounds
from chartula.formats import docbin

LIST = Path(__file__).parents[1] / "corpus" / "kovacs-scale.tsv"
SENTENCES = 298
# The last part of a Monasterium id begins with the charter's year.
_THIRTEENTH_CENTURY = re.compile(r"mom/.*/(AUR_)?12\d\d_[^/]*")

Row = tuple[str, int, int]  # charter, start, end


def sentences_of(charters: list[Doc]) -> list[Row]:
    return [(doc.user_data["id"], *bounds) for doc in charters for bounds in sentence_bounds(doc)]


def select(charters: list[Doc]) -> list[Row]:
    """All sentences of randomly drawn charters, until there are enough."""
    candidates = [doc for doc in charters if _THIRTEENTH_CENTURY.fullmatch(doc.user_data["id"])]
    rows: list[Row] = []
    for doc in random.Random(42).sample(candidates, len(candidates)):
        if len(rows) < SENTENCES:
            rows += sentences_of([doc])
    return sorted(rows)


def read_list(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["id"], int(row["start"]), int(row["end"])) for row in rows]


def write(rows: list[Row], charters: list[Doc], output: Path, part: str) -> None:
    by_id = {doc.user_data["id"]: doc for doc in charters}
    for id, _, end in rows:
        if id not in by_id or end > len(by_id[id].text):
            raise InputError(f"{id} is missing from charters19's {part}, or differs: rebuild it")
    forms = {
        "sentences": [excerpt(by_id[id], start, end) for id, start, end in rows],
        "charters": [by_id[id] for id in dict.fromkeys(id for id, *_ in rows)],
    }
    for form, docs in forms.items():
        (output / form).mkdir(parents=True, exist_ok=True)
        docbin.write(docs, output / form / f"{part}.spacy")
        words = sum(len(doc.text.split()) for doc in docs)
        spans = sum(len(doc.spans["sc"]) for doc in docs)
        print(f"{part}: {len(docs)} {form}, {words} words, {spans} spans")


def _latin(path: Path) -> list[Doc]:
    if not path.exists():
        raise InputError(f"there is no {path}: make it with `spacy project run charters19`")
    return [doc for doc in formats.read(path) if doc.user_data["meta"].get("lang") == "lat"]


def convert(
    charters19: Path, output: Path, listed: Path = LIST, dev_sentences: int | None = None
) -> None:
    train, dev, test = (_latin(charters19 / f"{part}.jsonl") for part in ("train", "dev", "test"))
    write(read_list(listed), train, output, "train")
    write(sentences_of(dev)[:dev_sentences], dev, output, "dev")
    write(sentences_of(test), test, output, "test")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("charters19", type=Path, help="the folder of train, dev and test.jsonl")
    parser.add_argument("output", type=Path)
    parser.add_argument("--list", type=Path, default=LIST, help="of the training sentences")
    parser.add_argument("--select", action="store_true", help="draw and write the list anew")
    args = parser.parse_args()
    if args.select:
        rows = [("id", "start", "end"), *select(_latin(args.charters19 / "train.jsonl"))]
        args.list.write_text("".join("\t".join(map(str, r)) + "\n" for r in rows), encoding="utf-8")
    convert(args.charters19, args.output, args.list)


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(str(error))
