"""The arguments that several verbs share."""

import argparse

import webencodings

from chartula.formats import READERS
from chartula.formats.options import DEFAULTS, ReadOptions


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {value!r}")
    return int(value)


def label_set(value: str) -> set[str]:
    return {label.strip() for label in value.split(",")} - {""}


def _encoding(name: str) -> str:
    if webencodings.lookup(name) is None:
        raise argparse.ArgumentTypeError(
            f"unknown encoding {name!r}: try utf-8, utf-16, windows-1252 or macintosh"
        )
    return name


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the options that say how to read. The verb adds the inputs themselves."""
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--from",
        dest="input_format",
        choices=READERS,
        type=str.lower,
        metavar="FORMAT",
        help=f"{', '.join(READERS)} (default: by the file's suffix)",
    )
    group.add_argument(
        "--encoding",
        type=_encoding,
        default=DEFAULTS.encoding,
        help="of text files and tables (default: %(default)s)",
    )
    group.add_argument("--element", help="the XML element or XPath that holds the wording")
    group.add_argument("--column", help="the column or JSON key that holds the wording")
    group.add_argument("--id-column", metavar="COLUMN", help="the column or JSON key of the id")


def read_options(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        format=args.input_format,
        encoding=args.encoding,
        element=args.element,
        column=args.column,
        id_column=args.id_column,
    )


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("pipeline")
    group.add_argument(
        "--model", help="a pipeline's folder or installed package (default: the bundled one)"
    )
    group.add_argument("--gpu", type=int, metavar="ID", help="run on this GPU; the first is 0")
