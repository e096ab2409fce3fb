"""Turn a corpus's train, dev and test files into DocBins."""

import argparse
import sys
from pathlib import Path

from chartula import InputError, formats
from chartula.formats import docbin, inline

SAMPLE = Path(__file__).parent.parent / "corpus" / "sample"


def convert(corpus: str, data: Path, output: Path) -> None:
    if corpus == "sample":
        print(
            "Using the sample corpus: a few invented, model-labelled charters. It shows that the\n"
            "workflow runs, and makes a weak pipeline. Choose another with --vars.corpus."
        )
    output.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev", "test"):
        if corpus == "sample":
            docs = list(inline.read(SAMPLE / f"{split}.charters"))
        elif files := sorted([*(data / corpus).glob(split), *(data / corpus).glob(f"{split}.*")]):
            docs = list(formats.read(files))
        else:
            raise InputError(
                f"{data / corpus} has no file or folder named {split}, such as {split}.jsonl. "
                "Name the data folder with --vars.data; `spacy project run charters19` makes ours."
            )
        docbin.write(docs, output / f"{split}.spacy")
        print(f"{split}: {len(docs)} charters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="`sample`, or the name of a folder in the data folder")
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    try:
        convert(**vars(parser.parse_args()))
    except InputError as error:
        sys.exit(str(error))
