"""Make the DocBins for the experiments of Kovács et al. (2026), from our corpus or the paper's."""

import argparse
import sys
from pathlib import Path

import convert_kovacs
import kovacs_scale

from chartula import InputError

DEV_SENTENCES = 69  # as in the paper


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=("ours", "paper", "paper_by_charter"))
    parser.add_argument("data", type=Path, help="holds charters19/ or kovacs/")
    parser.add_argument("output", type=Path)
    parser.add_argument("--charter-key", default="charter", help="names a sentence's charter")
    args = parser.parse_args()
    if args.corpus == "ours":
        kovacs_scale.convert(args.data / "charters19", args.output, dev_sentences=DEV_SENTENCES)
        return
    docs = convert_kovacs.read(args.data / "kovacs", convert_kovacs.SENTENCES, args.charter_key)
    units = [[doc] for doc in docs]
    if args.corpus == "paper_by_charter":
        units = convert_kovacs.by_charter(docs, args.charter_key)
    convert_kovacs.write(units, convert_kovacs.SEED, args.output / "sentences")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
