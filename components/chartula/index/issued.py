"""Which of a charter's dates is its own."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from chartula.index.layout import Layout, Stretch
from chartula.index.rules.dates import Reading, read_date

# The text between two token offsets.
Words = Callable[[int, int], str]

# In tokens: how far a date may stand from the word that announces it, or from its indiction.
_NEAR = 20
_ANNOUNCES = re.compile(
    r"\b(?:dat[uv]m|dat[ae]?|act[uv]m|acta|fact[uv]m|facta|script[uv]m|donn?[eé]e?[sz]?"
    r"|fai[ct]\w*|fet[es]*|dad[ao]|fech[ao]|fe[cy]ta)\b",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\b(?:anno|an|era)\b[^.]{0,80}\b(?:s[uv]pra|pra?e(?:dict|not|miss|script)|dess?[uo]s|de[uv]ant"
    r"|sobredich|eodem)|\b(?:eodem|dicto) anno",
    re.IGNORECASE,
)
_JOINT = re.compile(r"\W*(?:(?:et?|y)\W+)?", re.IGNORECASE)


class _Date(NamedTuple):
    start: int
    end: int
    text: str
    reading: Reading | None

    @property
    def year(self) -> int | None:
        return self.reading and self.reading.year


def _read(start: int, end: int, words: Words) -> _Date:
    text = words(start, end)
    return _Date(start, end, text, read_date(text))


def _mend(spans: Sequence[Stretch], words: Words) -> list[_Date]:
    """Reads as one the spans that only punctuation divides: a year may run over both."""
    dates: list[_Date] = []
    for start, end, _ in spans:
        last = dates[-1] if dates else None
        if last and start - last.end <= 3 and _JOINT.fullmatch(words(last.end, start)):
            whole = _read(last.start, max(end, last.end), words)
            if whole.year:
                dates[-1] = whole
                continue
        dates.append(_read(start, end, words))
    return dates


def _with_indiction(date: _Date, times: Sequence[Stretch], words: Words) -> _Date:
    """The indiction can tell where the year ends in `M CC XL III non. iunii`."""
    for start, end, _ in times:
        near = date.start - _NEAR < start < date.end + _NEAR
        if near and (time := words(start, end))[:3].lower() in ("ind", "jnd"):
            text = f"{date.text}, {time}"
            return date._replace(text=text, reading=read_date(text))
    return date


def _precision(reading: Reading) -> tuple[int, int, int]:
    return reading.year or 0, reading.month or 0, reading.day or 0


def _complete(date: _Date, reading: Reading, undated: Sequence[_Date]) -> Reading:
    """Adds the day from the spans without a year, if they agree on one."""
    if reading.day or not undated:
        return reading
    for groups in ([undated], [[other] for other in undated]):
        texts = (", ".join(part.text for part in sorted([date, *group])) for group in groups)
        finer = {
            joined
            for joined in map(read_date, texts)
            if joined and joined.year == reading.year and _precision(joined) > _precision(reading)
        }
        if len(finer) == 1:
            return finer.pop()
    return reading


def _in_clauses(dates: list[_Date], layout: Layout, words: Words) -> list[_Date]:
    """The dates in a datatio or, where none has a year, after `Datum` and its like."""
    zoned = [date for date in dates if layout.label_at(date.start) == "datatio"]
    if any(date.year for date in zoned):
        return zoned
    found: list[_Date] = []
    for date in dates:
        zone = layout.label_at(date.start)
        follows = bool(found) and date.start - found[-1].end < _NEAR
        if zone == "datatio" or (
            zone in ("", "corroboratio", "subscriptio", "apprecatio")
            and (follows or _ANNOUNCES.search(words(max(date.start - _NEAR, 0), date.start)))
        ):
            found.append(date)
    return found


def _referred_to(dates: list[_Date], layout: Layout, words: Words) -> list[_Date]:
    """The date that a closing `anno et die predictis` stands for."""
    closing = layout.last("datatio")
    if not closing or not _REFERS_BACK.search(words(closing.start, closing.end)):
        return []
    earlier = [date for date in dates if date.year and date.start < closing.start]
    own = [date for date in earlier if not layout.is_quoted(date.start)]
    return own[:1] if len({date.year for date in own}) == 1 else []


def find_issued(
    spans: Sequence[Stretch], times: Sequence[Stretch], layout: Layout, words: Words
) -> Reading | None:
    """`spans` are the charter's DAT spans and `times` its TIM spans, in reading order."""
    dates = [d if d.reading else _with_indiction(d, times, words) for d in _mend(spans, words)]
    own = [date for date in _in_clauses(dates, layout, words) if not layout.is_quoted(date.start)]
    opening = [date for date in dates[:1] if date.year and layout.is_at_head(date.start)]
    dated = [date for date in own if date.year] + opening or _referred_to(dates, layout, words)
    # No charter quotes a later one, so the latest is its own even if no quotation was seen.
    ranked = [(_precision(date.reading), date, date.reading) for date in dated if date.reading]
    if not ranked:
        return None
    _, date, reading = max(ranked, key=lambda entry: (entry[0], entry[1].start))
    undated = [
        other
        for other in dates
        if not other.year
        and (other in own or (date not in own and abs(other.start - date.end) < _NEAR // 2))
        and not any(min(date, other) < rival < max(date, other) for rival in dated)
    ]
    return _complete(date, reading, undated)
