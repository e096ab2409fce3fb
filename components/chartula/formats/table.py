"""What CSV and Excel share: rows of charters in, rows of mentions out."""

import logging
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, mentions
from chartula.errors import InputError
from chartula.formats.captions import charter_id, value_of
from chartula.formats.nesting import stretches
from chartula.formats.options import ReadOptions

Row = tuple[int, Sequence[str]]  # with the number that a spreadsheet shows beside it
Cell = str | float | None

TEXT_COLUMNS = ("text", "tenor", "cei_tenor", "transcription", "wording", "texte", "texto")
ID_COLUMNS = ("id", "atom_id", "idno", "identifier", "shelfmark")
HEAD_ROWS = 50  # the header is among so many filled rows
CONTEXT = 60  # characters on each side of a mention
MENTION_COLUMNS = (
    *("id", "issued", "zone", "label", "before", "mention", "after"),
    *("value", "within", "within_label", "start", "end", "score"),
)

log = logging.getLogger("chartula")


def key(name: str) -> str:
    """A column's name, however it was typed."""
    return "_".join(name.casefold().split())


def text_columns(options: ReadOptions) -> Sequence[str]:
    return [options.column] if options.column else TEXT_COLUMNS


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def find_header(head: Sequence[Row], wanted: Sequence[str]) -> int | None:
    """The first row that names a wanted column. A lone cell may be a title, so it comes last."""
    keys = set(map(key, wanted))
    found = [
        (sum(bool(cell.strip()) for cell in cells) == 1, index)
        for index, (_, cells) in enumerate(head)
        if any(len(cell) < 200 and key(cell) in keys for cell in cells)
    ]
    return min(found)[1] if found else None


class NoSuchColumn(InputError):
    def __init__(self, wanted: Sequence[str], seen: Iterable[str], option: str) -> None:
        names = ", ".join(repr(name[:30]) for name in seen if name.strip()) or "none"
        super().__init__(
            f"no column is headed {' or '.join(map(repr, wanted))} (found: {names}): "
            f"add that heading, or name the column with {option}"
        )


def records(
    rows: Iterable[Row], wanted: Sequence[str], options: ReadOptions, may_shift: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """The filled rows below the header, as cells by column name.

    `may_shift`: a stray separator can move cells, so a row longer than the header is a fault.
    """
    rows = filled(rows)
    head = list(islice(rows, HEAD_ROWS))
    at = find_header(head, wanted)
    if at is None:
        widest = max((cells for _, cells in head[:5]), key=len, default=())
        raise NoSuchColumn(wanted, widest, "--column")
    header = head[at][1]
    names = _names(header, wanted)
    for number, cells in chain(head[at + 1 :], rows):
        if cells == header:  # two tables, pasted together
            continue
        if not may_shift:
            names += (f"column {at + 1}" for at in range(len(names), len(cells)))
        if any(map(str.strip, cells[len(names) :])):
            options.on_error(
                InputError(
                    f"row {number} has more cells than the header, so its columns may have moved: "
                    "put quotation marks around each cell that holds the separator"
                )
            )
            continue
        yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _names(header: Sequence[str], wanted: Sequence[str]) -> list[str]:
    keys = list(map(key, header))
    for name in wanted:
        if keys.count(key(name)) > 1:
            raise InputError(f"several columns are headed {name!r}: rename all but one")
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _column(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    by_key = {key(name): name for name in names}
    return next((by_key[key(name)] for name in wanted if key(name) in by_key), None)


def charters(
    rows: Iterable[Row], stem: str, options: ReadOptions, may_shift: bool = True
) -> Iterator[Doc]:
    """A charter for each row. Its other filled cells are its metadata."""
    table = records(rows, text_columns(options), options, may_shift)
    first = next(table, None)
    if first is None:
        raise InputError("there are no rows below the header")
    text_column = _column(first[1], text_columns(options)) or ""
    id_column = _column(first[1], [options.id_column] if options.id_column else ID_COLUMNS)
    if options.id_column and id_column is None:
        raise NoSuchColumn([options.id_column], first[1], "--id-column")
    ahead = [first]
    while not ahead[-1][1][text_column].strip():
        if (record := next(table, None)) is None:
            longest = max(first[1], key=lambda name: sum(len(row[name]) for _, row in ahead))
            raise InputError(
                f"the column {text_column!r} is empty in every row. The most text is under "
                f"{longest!r}: if that is the wording, name it with --column"
            )
        ahead.append(record)
    ids: set[str] = set()
    repeats = 0
    for count, (_, cells) in enumerate(chain(ahead, table), 1):
        text = cells[text_column]
        id = cells.get(id_column or "", "").strip() or f"{stem}-{count}"
        repeats += id in ids
        ids.add(id)
        own = (text_column, id_column)
        meta = {name: cell.strip() for name, cell in cells.items() if name not in own}
        meta = {name: cell for name, cell in meta.items() if cell}
        yield options.make_doc(text, id=id, meta=meta)
    if repeats:
        message = "%s: %d rows repeat an id under %r; --id-column names another column"
        log.warning(message, stem, repeats, id_column)


def mention_rows(docs: Iterable[Doc]) -> Iterator[tuple[Cell, ...]]:
    """A row of `MENTION_COLUMNS` for each span, in reading order."""
    for number, doc in enumerate(docs, 1):
        text, id, issued = doc.text, charter_id(doc, number), doc.user_data.get("issued")
        if issued and doc.user_data.get("year_in_doubt"):
            issued += " (year in doubt)"
        zones = stretches(text, mentions(doc, ZONES_KEY))
        zone_starts, zone_names = list(zones), [" ".join(labels) for labels in zones.values()]
        around = [(len(text) + 1, "", "")]  # the end, words and label of each enclosing span
        for span in sorted(mentions(doc), key=lambda span: (span.start, -span.end)):
            start, end, label, score, _ = span
            while around[-1][0] < end:
                around.pop()
            zone = zone_names[bisect_right(zone_starts, start) - 1]
            words = " ".join(text[start:end].split())
            # The outermost word of each context is most likely cut, so it goes.
            before = text[max(start - CONTEXT, 0) : start].split()[start > CONTEXT :]
            after = text[end : end + CONTEXT].split()[: -1 if end + CONTEXT < len(text) else None]
            yield (
                *(id, issued, zone, label, " ".join(before), words, " ".join(after)),
                *(value_of(span) if span.extra else None, *around[-1][1:], start, end),
                None if score is None else round(score, 3),
            )
            around.append((end, words if len(words) < 1000 else f"{words[:999]}…", label))
