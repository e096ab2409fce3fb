"""CSV and TSV: charters in, mentions out."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats import table
from chartula.formats.options import DEFAULTS, ReadOptions, decode_lines
from chartula.formats.table import Cell, Row

MAX_CELL = 20_000_000  # characters
# First a character that divides nothing: a table of one column has no separator.
_DELIMITERS = "\x1f,;\t|"
# A spreadsheet takes a cell that begins so for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    rows = _rows(path, _delimiter(path, table.text_columns(options), options), options)
    yield from table.charters(rows, path.stem, options)


def read_rows(
    path: Path, column: str, options: ReadOptions = DEFAULTS
) -> Iterator[tuple[int, dict[str, str]]]:
    """Any table that has `column`: each row's number, and its cells by lower-case column name."""
    rows = _rows(path, _delimiter(path, [column], options), options)
    for number, cells in table.records(rows, [column], options):
        yield number, {table.key(name): _unguard(cell) for name, cell in cells.items()}


def _lines(path: Path, options: ReadOptions) -> Iterator[str]:
    for number, line in enumerate(decode_lines(path, options), 1):
        if line is None or (number == 1 and "\0" in line):  # UTF-16 without its mark
            raise InputError(
                f"line {number} is not {options.encoding}: save the table as CSV UTF-8, or name "
                "its encoding, such as --encoding windows-1252"
            )
        yield line


def _rows(path: Path, delimiter: str, options: ReadOptions, strict: bool = True) -> Iterator[Row]:
    csv.field_size_limit(MAX_CELL)
    lines = _lines(path, options)
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
            number += 1
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"row {number + 1}: {error}. A cell that opens with a quotation mark must close with "
            f"one, double those inside it, and stay under {MAX_CELL:,} characters"
        ) from error


def _delimiter(path: Path, wanted: Sequence[str], options: ReadOptions) -> str:
    """The one under which a header appears. Counting signs would find the wording's commas."""

    def rank(delimiter: str) -> tuple[bool, int, int]:
        head: list[Row] = []
        with suppress(InputError):  # the real reading will tell
            head += islice(table.filled(_rows(path, delimiter, options, False)), table.HEAD_ROWS)
        at = table.find_header(head, wanted)
        return at is not None, -(at or 0), len(head[at or 0][1]) if head else 0

    return max(_DELIMITERS, key=rank)


def write(docs: Iterable[Doc], path: Path, delimiter: str = ",") -> None:
    """A row for each mention, with its context."""
    write_rows(table.MENTION_COLUMNS, table.mention_rows(docs), path, delimiter)


def write_rows(
    header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path, delimiter: str = ","
) -> None:
    # Without the byte-order mark Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerow(header)
        writer.writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
            for row in rows
        )


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
