"""The parts of pages that are made by the hundred thousand, and so without a template."""

from collections.abc import Iterable
from functools import cache
from html import escape

import regex
from markupsafe import Markup

from chartula.index.charters import Charter, Name, digest
from chartula.index.ids import slug

_CONTEXT = 70
_MOST_CITED = 30
_MONTHS = "January February March April May June July August September October November December"
_ISO_DATE = regex.compile(r"(\d{3,4})(?:-(0[1-9]|1[0-2])(?:-(\d\d))?)?")


@cache
def file_name(charter_id: str) -> str:
    """It depends on the id alone, so that a link to a charter outlives the next run."""
    return f"{slug(charter_id, 60)}-{digest(charter_id, size=5)}.html"


def date(charter: Charter) -> str:
    """As calendars print it: 1263 March 18."""
    if not (parts := _ISO_DATE.fullmatch(charter.issued or "")):
        return charter.issued or "undated"
    year, month, day = (int(part or 0) for part in parts.groups())
    return " ".join(str(p) for p in (year, month and _MONTHS.split()[month - 1], day) if p)


def years(span: tuple[int, int] | None) -> str:
    return "–".join(map(str, dict.fromkeys(span or ())))


def _link(name: Name) -> str:
    return f'<a href="charters/{file_name(name.charter.id)}#m{name.position}">'


def citations(names: Iterable[Name]) -> Markup:
    """The charters' numbers, each leading to its first mention."""
    firsts: dict[Charter, Name] = {}
    for name in names:
        firsts.setdefault(name.charter, name)
    cited = [f"{_link(name)}{name.charter.number}</a>" for name in [*firsts.values()][:_MOST_CITED]]
    more = len(firsts) - len(cited)
    return Markup(", ".join(cited) + (f" and {more:,} more" if more else ""))


def concordance(names: Iterable[Name]) -> Markup:
    """Each mention between the words before and after it."""
    rows = []
    for name in names:
        charter, before, after = name.charter, name.before(_CONTEXT), name.after(_CONTEXT)
        if name.start > _CONTEXT:
            before = "…\u00a0" + before.partition(" ")[2]
        if name.end + _CONTEXT < len(charter.text):
            after = after.rpartition(" ")[0] + "\u00a0…"
        year = "undated" if charter.year is None else charter.year
        rows.append(
            f"<li>{_link(name)}no. {charter.number}, {year}</a> "
            f"<q>{escape(before)}<mark>{escape(name.text)}</mark>{escape(after)}</q>"
        )
    return Markup("".join(rows))
