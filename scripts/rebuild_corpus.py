"""Rebuild charters19: join the stand-off labels to the texts of their public sources.

Sources are read from upstream/ or upstream.tar.xz in the data folder. Those it lacks are
downloaded into its upstream/. Nothing is written to the output unless every checksum matches.
"""

import argparse
import csv
import hashlib
import io
import json
import lzma
import re
import sys
import tarfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import urlopen

from lxml import etree

from chartula.errors import InputError
from chartula.training.unlabelled import read_unlabelled

SPLITS = ("train", "dev", "test")
CORPORA = Path(__file__).parents[1] / "corpus"
# The source and the file of the further charters that no pinned file holds.
UNPINNED = ("unlabelled", "unlabelled.jsonl.xz")
Locate = Callable[[str], str]
Record = dict[str, Any]

# The labels' offsets depend on every character that these five functions return. They are
# frozen, and so share no code with chartula.formats, whose readers may improve.


def _asturias(data: bytes) -> Locate:
    charters = json.loads(data)
    return lambda key: " ".join(word for word, *_ in charters[key]["tokens"])


def _monasterium(data: bytes) -> Locate:
    rows = csv.DictReader(io.StringIO(data.decode(), newline=""), delimiter="\t")
    return {row["atom_id"]: row["text"] for row in rows}.__getitem__


def _norvegicum(data: bytes) -> Locate:
    return {letter["DN_REF"]: letter["brevtekst"] for letter in json.loads(data)}.__getitem__


def _murcia(data: bytes) -> Locate:
    """The file is not well-formed and marks no charters, so a locator counts words: `0:91`."""
    words = re.sub(r"<[^>]*>", "", data.decode()).split()
    return lambda bounds: " ".join(words[slice(*map(int, bounds.split(":")))])


def _tei(data: bytes) -> Locate:
    # One edition repeats an xml:id.
    root = etree.fromstring(data, etree.XMLParser(collect_ids=False, resolve_entities=False))
    for element in root.iter("{*}*"):
        element.tag = etree.QName(element).localname
    for element in root.findall(".//choice/abbr"):
        element.tag = "del"
    etree.strip_elements(root, "note", "rdg", "head", "del", with_tail=False)
    for block in root.iter("p", "cell"):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return lambda xpath: str(root.xpath(f"string({xpath})"))


EXTRACTORS = {
    "asturias": _asturias,
    "formulae": _tei,
    "idf-editions": _tei,
    "monasterium": _monasterium,
    "murcia": _murcia,
    "norvegicum": _norvegicum,
    "poitou": _tei,
    "saint-denis": _tei,
}


def verify(data: bytes, expected: str, origin: object) -> bytes:
    found = hashlib.sha256(data).hexdigest()
    if found != expected:
        raise InputError(f"{origin} has the SHA-256 {found}, but the labels need {expected}")
    return data


def save(data: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(data)
    draft.replace(path)


def read_archive(path: Path, names: set[str]) -> dict[str, bytes]:
    try:
        with tarfile.open(path) as archive:
            return {
                member.name: file.read()
                for member in archive
                if member.name in names and (file := archive.extractfile(member))
            }
    except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is damaged: copy it again, or remove it to download") from error


def download(pin: dict[str, str], mirror: str) -> bytes:
    place = quote("{github_repository}/{commit}/{path}".format_map(pin))
    url = f"{mirror.rstrip('/')}/{place}"
    print(f"Downloading {url}", file=sys.stderr)
    try:
        with urlopen(url, timeout=60) as response:
            return verify(response.read(), pin["sha256"], url)
    except (OSError, HTTPException) as error:
        raise InputError(
            f"cannot download {url} ({error}): run again to resume, or name a folder that holds "
            "the sources with --data"
        ) from error


def open_sources(
    table: Path, needed: set[tuple[str, str]], folder: Path, mirror: str
) -> dict[tuple[str, str], Locate]:
    rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    wanted = [row for row in rows if (row["source"], row["file"]) in needed]
    pins = {"upstream/{source}/{file}".format_map(row): row for row in wanted}
    absent = {name for name in pins if not (folder / name).exists()}
    archive = folder / "upstream.tar.xz"
    packed = read_archive(archive, absent) if absent and archive.exists() else {}
    sources = {}
    for name, pin in pins.items():
        if name in packed:
            data = verify(packed.pop(name), pin["sha256"], f"{name} in {archive}")
        elif name in absent:
            data = download(pin, mirror)
            save(data, folder / name)
        else:
            data = verify((folder / name).read_bytes(), pin["sha256"], folder / name)
        sources[pin["source"], pin["file"]] = EXTRACTORS[pin["source"]](data)
    return sources


def unpinned_texts(path: Path) -> dict[str, str]:
    """By id. The file may be missing, or a user's own collection of the same name."""
    docs = read_unlabelled(path) if path.exists() else ()
    return {doc.user_data["id"]: doc.text for doc in docs}


def with_text(charter: Record, locate: Locate) -> Record:
    text = " ".join(locate(charter["locator"]).split())
    verify(text.encode(), charter.pop("sha256"), f"the text of {charter['id']}")
    groups = {
        key: [dict(zip(("start", "end", "label"), span, strict=True)) for span in charter.pop(key)]
        for key in ("spans", "zones")
    }
    return charter | {"text": text} | groups


def _origin(charter: Record) -> tuple[str, str]:
    return charter["source"], charter["file"]


def rebuild(labels: Path, names: list[str], folder: Path, output: Path, mirror: str) -> None:
    files = {name: (labels / f"{name}.standoff.jsonl").read_bytes() for name in names}
    records = {name: list(map(json.loads, file.splitlines())) for name, file in files.items()}
    needed = {_origin(row) for rows in records.values() for row in rows}
    sources = open_sources(labels / "sources.tsv", needed, folder, mirror)
    texts = unpinned_texts(folder / UNPINNED[1]) if UNPINNED in needed else {}
    sources[UNPINNED] = texts.__getitem__
    splits = {}
    for name, rows in records.items():
        kept = [row for row in rows if _origin(row) != UNPINNED or row["locator"] in texts]
        splits[name] = [with_text(row, sources[_origin(row)]) for row in kept]
        if missing := len(rows) - len(kept):
            print(f"{name}: left out {missing} charters, which only our {UNPINNED[1]} holds")
    for split, charters in splits.items():
        lines = (json.dumps(charter, ensure_ascii=False) + "\n" for charter in charters)
        save("".join(lines).encode(), output / f"{split}.jsonl")
        print(f"{output / split}.jsonl: {len(charters)} charters, every checksum matches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    labels = CORPORA / "charters19"
    parser.add_argument("--data", type=Path, default="assets", help="the data folder (assets)")
    parser.add_argument("--output", type=Path, help="assets/charters19 or assets/charters19_plus")
    parser.add_argument("--labels", type=Path, default=labels, help="the stand-off folder")
    parser.add_argument(
        "--mirror", default="https://raw.githubusercontent.com", help="serves REPO/COMMIT/PATH"
    )
    parser.add_argument("--plus", action="store_true", help="add all further training charters")
    args = parser.parse_args()
    names = [*SPLITS, "train.real"] if args.plus else list(SPLITS)
    output = args.output or Path("assets", "charters19_plus" if args.plus else "charters19")
    try:
        rebuild(args.labels, names, args.data, output, args.mirror)
        if args.plus:
            invented = CORPORA / "invented" / "train.charters"
            save(invented.read_bytes(), output / "train.invented.charters")
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
