"""What the site's search looks through: a row for each line of the register and each charter."""

from collections.abc import Iterable, Iterator

from chartula.index.entries import Entry
from chartula.index.regests import Regest
from chartula.index.site.fragments import date, file_name, years
from chartula.index.site.layout import Article, Line

# The heading, a note to show with it, further words that find it, and its address.
Row = tuple[str, str, str, str]


def _words(line: Line) -> Iterator[str]:
    for entry in line.entries:
        for name in entry.names:
            yield from name.form.split()
            if name.actor:
                yield from name.actor["titles"]
                yield from name.actor["places"]
        if not line.unidentified:
            yield from (str(charter.year) for charter in entry.charters if charter.year)


def search_rows(
    articles: Iterable[tuple[str, int, Article]], calendar: list[Regest], address: dict[Entry, str]
) -> list[Row]:
    """The most cited first, and namesakes of whom nothing is known last."""
    ranked: list[tuple[int, Row]] = []
    for kind, _, article in articles:
        for line in article.lines:
            first = line.entries[0]
            count = len({name.charter for entry in line.entries for name in entry.names})
            heading = f"{article.headword}\t{line.caption}"
            span = "" if line.unidentified else years(first.years)
            note = " · ".join(filter(None, (kind, span, f"{count:,} charter{'s' * (count > 1)}")))
            more = " ".join(word for word in dict.fromkeys(_words(line)) if word not in heading)
            ranked.append(
                (0 if line.unidentified else count, (heading, note, more, address[first]))
            )
    ranked.sort(key=lambda pair: -pair[0])
    return [row for _, row in ranked] + [
        (
            f"No. {c.number}\t{c.id}",
            f"charter · {date(c)}",
            c.issued or "",
            f"charters/{file_name(c.id)}",
        )
        for c in (regest.charter for regest in calendar)
    ]
