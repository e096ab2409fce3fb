"""Sets the entries as a printed register does: headwords, dashes, cross-references, pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from chartula.index.charters import Name
from chartula.index.entries import Entry, sort_key
from chartula.index.grouping import in_order
from chartula.index.headings import best, capitalised, joined, person_weight
from chartula.index.names import given_key, word_key
from chartula.index.sounds import words
from chartula.index.traits import split_name

MENTIONS_A_PAGE = 2_000


@dataclass(slots=True)
class Line:
    """One entry, or all the namesakes of whom nothing else is known."""

    text: str
    entries: list[Entry]
    unidentified: bool = False

    @property
    def caption(self) -> str:
        return joined(self.text, "not further identified") if self.unidentified else self.text

    @property
    def names(self) -> list[Name]:
        return in_order(n for entry in self.entries for n in entry.names if not n.is_byname) or [
            name for entry in self.entries for name in entry.names
        ]


@dataclass(slots=True)
class Article:
    """A headword with its lines, or with a reference to another."""

    headword: str
    variants: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    see: Entry | None = None

    @property
    def letter(self) -> str:
        initial = sort_key(self.headword)[:1].upper() or "?"
        return {"I": "I J Y", "U": "U V"}.get(initial, initial)


def _variants(headword: str, forms: Iterable[str]) -> list[str]:
    distinct = {words(headword): ""}
    for form in forms:
        distinct.setdefault(words(form), capitalised(form))
    return list(distinct.values())[1:]


def _given(form: str) -> tuple[str, str]:
    """The given name and the rest, as written."""
    parts, given = form.split(), split_name(form)[0]
    at = next((i for i, part in enumerate(parts) if words(part)[:1] == (given,)), 0)
    return "".join(parts[at : at + 1]), " ".join(parts[at + 1 :])


def _namesakes(entries: list[Entry]) -> Article:
    forms = [_given(form)[0] for entry in entries for form in entry.forms]
    headword = capitalised(best(forms or [entries[0].heading], person_weight))
    lines, vague = [], defaultdict(list)
    for entry in entries:
        surname = _given(entry.heading)[1]
        text = joined(surname, entry.description)
        if surname or len(entry.charters) > 1 or any(name.children for name in entry.names):
            lines.append(Line(text, [entry]))
        else:
            vague[word_key(text)].append(entry)  # a bare name, or one with a title alone
    for key, alike in vague.items():
        several = len({entry.charters[0] for entry in alike}) > 1
        unidentified = several or (not key and len(entries) > len(alike))
        lines.append(Line(alike[0].description, alike, unidentified))
    lines.sort(key=lambda line: (not line.text, sort_key(line.text), line.entries[0].years or ()))
    return Article(headword, _variants(headword, (f for f in forms if len(f) > 2)), lines)


def _persons(entries: list[Entry]) -> Iterator[Article]:
    namesakes = defaultdict(list)
    for entry in entries:
        if entry.renamed:
            yield Article(entry.heading, entry.forms, [Line("", [entry])])
        else:
            given = split_name(entry.heading)[0]
            namesakes[given_key(given) if len(given) > 2 else f"{given}."].append(entry)
    yield from map(_namesakes, namesakes.values())


def _places(entries: list[Entry]) -> Iterator[Article]:
    for entry in entries:
        variants = _variants(entry.heading, entry.forms)
        yield Article(entry.heading, variants, [Line(entry.description, [entry])])
        # One reference for each opening under which a reader would not find the heading.
        openings = {sort_key(entry.heading)[:2]}
        for variant in variants:
            if (opening := sort_key(variant)[:2]) not in openings:
                openings.add(opening)
                yield Article(variant, see=entry)


def _houses(entries: list[Entry]) -> Iterator[Article]:
    for heading, houses in groupby(entries, lambda entry: entry.heading):
        yield Article(heading, lines=[Line(entry.description, [entry]) for entry in houses])


def paginate(kind: str, entries: list[Entry]) -> list[list[Article]]:
    """The articles of one kind of entry, in alphabetical order, page by page."""
    set_out = {"person": _persons, "place": _places, "house": _houses}[kind]
    articles = set_out([entry for entry in entries if entry.kind == kind])
    pages: list[list[Article]] = [[]]
    size = 0
    for article in sorted(articles, key=lambda article: sort_key(article.headword)):
        weight = sum(len(entry.names) for line in article.lines for entry in line.entries)
        if size and size + weight > MENTIONS_A_PAGE:
            pages.append([])
            size = 0
        pages[-1].append(article)
        size += weight
    return pages
