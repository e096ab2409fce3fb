"""Which of a charter's dates is its own."""

import re
from collections.abc import Sequence
from itertools import takewhile

from chartula.index.datings import NEAR, Dating, Words
from chartula.index.layout import Layout
from chartula.index.rules.dates import Reading, read_date
from chartula.index.rules.popes import papal_date

_ANNOUNCES = re.compile(
    r"\b(?:dat[uv]m|dat[ae]?|act[uv]m|acta|fact[uv]m|facta|script[uv]m|donn?[eé]e?[sz]?"
    r"|fai[ct]\w*|fet[es]*|dad[ao]|fech[ao]|fe[cy]ta)\b",
    re.IGNORECASE,
)
_QUOTES = re.compile(
    r"\b(?:ten[oe]u?r|[uv]erb[ao]|form[ae]|fourme|[uv]idi|[uv]e[uü]\b|[uv]eismes|[uv]i(?:e?mos)?\b"
    r"|[ij]nspe[xc]|sequ|ensui|guisa|manera|transcri|[ij]nsert|cont[ie]n|litt?er|lett?re|carta"
    r"|pri[uv]il)",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\b(?:anno|an|era)\b[^.]{0,80}\b(?:s[uv]pra|pra?e(?:dict|not|miss|script)|dess?[uo]s|de[uv]ant"
    r"|sobredich|eodem)|\b(?:eodem|dicto) anno",
    re.IGNORECASE,
)


def _precision(reading: Reading) -> tuple[int, int, int]:
    return reading.year or 0, reading.month or 0, reading.day or 0


def _complete(date: Dating, reading: Reading, undated: Sequence[Dating]) -> Reading:
    """Adds the day from the spans without a year, if they agree on one."""
    if reading.day or not undated:
        return reading
    near = [other for other in undated if _touch(date, other)]
    for groups in ([near], [undated], [[other] for other in undated]):
        texts = (
            ", ".join(part.text for part in sorted([date, *group], key=lambda part: part.start))
            for group in groups
        )
        finer = {
            joined
            for joined in map(read_date, texts)
            if joined and joined.year == reading.year and _precision(joined) > _precision(reading)
        }
        if len(finer) == 1:
            return finer.pop()
    return reading


def _in_clauses(dates: list[Dating], layout: Layout, words: Words) -> list[Dating]:
    """The dates in a datatio or, where none has a year, after `Datum` and its like."""
    zoned = [date for date in dates if layout.label_at(date.start) == "datatio"]
    if any(date.year for date in zoned):
        return zoned
    found: list[Dating] = []
    for date in dates:
        zone = layout.label_at(date.start)
        follows = bool(found) and date.start - found[-1].end < NEAR
        if zone == "datatio" or (
            (
                zone in ("", "corroboratio", "subscriptio", "apprecatio")
                or layout.is_last(date.start)
            )
            and zone != "other"
            and (follows or _ANNOUNCES.search(words(max(date.start - NEAR, 0), date.start)))
        ):
            found.append(date)
    return found


def _closing(layout: Layout, words: Words) -> range:
    """The last datatio, if it takes its year from further up: `anno et die predictis`."""
    start, end, _ = max(layout.dating_clauses(), default=(0, 0, ""))
    return range(start, end) if _REFERS_BACK.search(words(start, end)) else range(0)


def _referred_to(dates: list[Dating], quoted: range, closing: range) -> list[Dating]:
    own = [d for d in dates if d.year and d.start < closing.start and d.start not in quoted]
    return own[:1] if len({date.year for date in own}) == 1 else []


def _partners(date: Dating, dates: list[Dating], own: list[Dating]) -> list[Dating]:
    """The dates without a year that may hold its day: none beyond another year."""
    in_clause = {other.start for other in own}
    place = dates.index(date)
    return [
        other
        for side in (reversed(dates[:place]), dates[place + 1 :])
        for other in takewhile(lambda other: not (other.year and other.start in in_clause), side)
        if not other.year
        and (other.start in in_clause or (date.start not in in_clause and _touch(date, other)))
    ]


def _touch(one: Dating, other: Dating) -> bool:
    return max(one.start - other.end, other.start - one.end) < NEAR // 2


def _by_pontificate(dates: list[Dating], layout: Layout, words: Words) -> Reading | None:
    start, end, _ = max(layout.dating_clauses(), default=(0, 0, ""))
    days = [d.reading for d in dates if start <= d.start < end and d.reading and d.reading.day]
    if len(days) != 1 or days[0].year or start in layout.quotation():
        return None
    return papal_date(words(0, NEAR), words(start, end), days[0])


def find_issued(dates: list[Dating], layout: Layout, words: Words) -> Reading | None:
    """The date of its own dating clause or, failing that, the one that it opens with."""
    if not any(date.year for date in dates):
        return _by_pontificate(dates, layout, words)
    quoted = layout.quotation()
    if quoted and not _QUOTES.search(words(max(quoted.start - 3 * NEAR, 0), quoted.start)):
        quoted = range(0)  # a second opening that nothing announces is the tagger's slip
    own = [date for date in _in_clauses(dates, layout, words) if date.start not in quoted]
    opening = [date for date in dates[:1] if date.year and layout.is_at_head(date.start)]
    closing = _closing(layout, words)
    dated = [date for date in own if date.year] + opening or _referred_to(dates, quoted, closing)
    # No charter quotes a later one, so the latest is its own even if no quotation was seen.
    ranked = [(_precision(date.reading), date, date.reading) for date in dated if date.reading]
    if not ranked:
        return _by_pontificate(dates, layout, words)
    _, date, reading = max(ranked, key=lambda entry: (entry[0], entry[1].start))
    if date.start < closing.start:
        # It may take only the year from above, and have a day of its own.
        days = (other.text for other in dates if other.start in closing)
        later = read_date(", ".join([f"anno {reading.year}", *days]))
        if later and later.month:
            return later
    return _complete(date, reading, _partners(date, dates, own))
