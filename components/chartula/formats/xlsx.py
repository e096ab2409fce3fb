"""Excel workbooks: charters in, mentions out."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from functools import lru_cache
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.utils.escape import unescape
from spacy.tokens import Doc

from chartula.errors import InputError
from chartula.formats import table
from chartula.formats.archive import open_archive
from chartula.formats.options import DEFAULTS, ReadOptions
from chartula.formats.table import Cell, Row

MAX_MEGABYTES = 500  # unpacked
MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's own limits

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# What XML cannot hold, and text that looks like the format's escape for that.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPECIAL = re.compile(r"[\x00-\x1f\ufffe\uffff_&<>]")
_WIDTHS = {"id": 24, "before": 52, "mention": 32, "after": 52, "value": 20, "within": 40}

log = logging.getLogger("chartula")


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """The rows of every sheet that has a column for the wording."""
    with open_archive(path, "an Excel workbook", MAX_MEGABYTES), closing(_open(path)) as book:
        skipped: dict[str, InputError] = {}
        used = 0
        for sheet in book.worksheets:
            rows = table.filled(_rows(sheet, _results(path, sheet.title), path.name))
            if not (first := list(islice(rows, 1))):
                continue
            stem = f"{path.stem}-{sheet.title}" if used else path.stem
            try:
                yield from table.charters(chain(first, rows), stem, options, may_shift=False)
            except table.NoSuchColumn as error:
                skipped[sheet.title] = error
                continue
            except InputError as error:
                options.on_error(InputError(f"sheet {sheet.title!r}: {error}"))
            used += 1
    if not used:
        raise next(iter(skipped.values()), InputError("the workbook is empty"))
    for title, reason in skipped.items():
        log.warning("%s: sheet %r skipped: %s", path.name, title, reason)


def _open(path: Path, data_only: bool = False) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        # As bytes, or openpyxl would go by the file's suffix.
        stream = BytesIO(path.read_bytes())
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)


def _results(path: Path, title: str) -> Iterator[tuple[int, tuple]]:
    """The sheet as last calculated. It is opened only when a formula asks for it."""
    sheet = _open(path, data_only=True)[title]
    sheet.reset_dimensions()
    yield from enumerate(sheet.values, 1)


def _rows(sheet: Any, results: Iterator[tuple[int, tuple]], name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly, which would cut the table
    for number, cells in enumerate(sheet.rows, 1):
        if number > MAX_ROWS:
            raise InputError(f"it has more than {MAX_ROWS:,} rows")
        values = [cell.value for cell in cells]
        if any(cell.data_type == "f" for cell in cells):
            result = next(row for at, row in results if at == number)
            # Text that begins with `=`, saved by a script, has no result.
            values = [
                typed if new is None else new for typed, new in zip(values, result, strict=True)
            ]
        texts = list(map(_text, values))
        if MAX_CELL in map(len, texts):
            log.warning("%s: row %d fills a cell: Excel may have cut its text", name, number)
        yield number, texts


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else re.sub(r"\r\n?", "\n", unescape(str(value)))


def write(docs: Iterable[Doc], path: Path) -> None:
    """A row for each mention, with its context."""
    write_rows(table.MENTION_COLUMNS, table.mention_rows(docs), path)


def write_rows(header: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path) -> None:
    """Rows that one sheet cannot hold go on to the next.

    openpyxl makes the workbook but not the cells, over which it takes longer than tagging does.
    """
    rows = iter(rows)
    book = openpyxl.Workbook(write_only=True)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        first = list(islice(rows, 1))
        while first or not book.worksheets:
            book.create_sheet(f"Sheet {len(book.worksheets) + 1}")
            with archive.open(f"xl/worksheets/sheet{len(book.worksheets)}.xml", "w") as part:
                _write_sheet(header, chain(first, islice(rows, MAX_ROWS - 2)), part)
            first = list(islice(rows, 1))
        book.save(empty := BytesIO())
        with ZipFile(empty) as parts:
            for name in parts.namelist():
                if name not in archive.namelist():
                    # Without the time of writing, equal input gives equal bytes.
                    with archive.open(name, "w") as part:
                        part.write(re.sub(rb"<dcterms:.*</dcterms:\w+>", b"", parts.read(name)))


def _write_sheet(header: Sequence[str], rows: Iterable[Sequence[Cell]], part: IO[bytes]) -> None:
    columns = "".join(
        f'<col min="{at}" max="{at}" width="{_WIDTHS.get(name, 14)}" customWidth="1"/>'
        for at, name in enumerate(header, 1)
    )
    part.write(
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>".encode()
    )
    lines = (f"<row>{''.join(map(_cell, row))}</row>" for row in chain([header], rows))
    while chunk := "".join(islice(lines, 1000)):
        part.write(chunk.encode())
    part.write(b"</sheetData></worksheet>")


@lru_cache(maxsize=1024, typed=True)
def _cell(value: Cell) -> str:
    """A string is always an inline string, which no spreadsheet takes for a formula."""
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"<c><v>{value}</v></c>"
    text = str(value)
    if len(text) > MAX_CELL:
        raise InputError(f"{text[:40]!r}… is too long for a cell of Excel: write CSV instead")
    if _SPECIAL.search(text):
        text = escape(_UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
