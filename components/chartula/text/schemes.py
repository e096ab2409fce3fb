"""The 19 labels as the PERS and LOC of Torres Aguilar (2022)."""

from bisect import bisect_left
from collections.abc import Iterator

import regex
from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY, ZONES_KEY, Mention, make_doc, mentions
from chartula.text.bio import PERSON, PLACE

_CALLED = r"(?:dict[aeimosu]+|cognom(?:ine|ento)|di[ct]t?e?s?|diz|dich[oa])"
_OF = (
    r"(?:(?:de|del|dels|des|du|dou|deu|da|do|dal|von|van)\s+(?:l[aeo]s?\s+|l['’]\s*)?"
    r"|d['’]\s*)"
)
# What joins a name to its by-name: `Hugo de Ponte`, `Otto dictus Rufus`, `Jehan, dit d'Oisy`.
_NEXUS = regex.compile(rf"(?:,?\s+{_CALLED})?\s+{_OF}|,?\s+{_CALLED}\s+", regex.IGNORECASE)
_BY_NAME = regex.compile(rf"\s+{_OF}(?=\p{{Lu}})")
_SAINT = regex.compile(
    r"(?:sanc?t|beat)(?:issim)?(?:[aeiou][ms]?|ae|[ao]rum)?|sainc?te?s?|seinte?|san|st?e?"
    r"|n[ou]e?s?tr[ea]",
    regex.IGNORECASE,
)
# These say what kind of house it is, even when an editor gives them a capital.
_KIND = regex.compile(
    r"(?:a?e[cg]c?le[sz]i|[eé]gli[sz]e|i[cg]lesi|mon[ae]ster|mou?stier|abba[dtiyï]|chapis?tre"
    r"|capitul|cabildo|co[nu][uv]ent|co?enobi|claustr|basilic|c?h?ap+ell|cap+[ei]ll|h?ospi[tc]"
    r"|apostolic|con[cç]e[ijy]o|parlement)\w*"
    r"|ord(?:o|in\w+|re|en)|(?:sed|matr)(?:es|is|em?|i)|dom(?:us|u[im]|o)|curi(?:a|am|a?e)",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"[\p{L}\p{M}]+")


def persons_and_places(text: str, spans: list[Mention]) -> list[Mention]:
    """PERS is a name with its by-name, without titles. LOC, which may stand inside it, is a
    place, a named river or wood, or the name of an institution."""
    spans = sorted(spans, key=lambda span: (span.start, -span.end))
    found = [*_outermost(_persons(text, spans)), *_outermost(_places(text, spans))]
    return sorted(found, key=lambda span: (span.start, -span.end))


def _persons(text: str, spans: list[Mention]) -> Iterator[Mention]:
    by_names = {s.start: s for s in reversed(spans) if s.label in ("PER", "LOC", "NAT", "INS")}
    for span in spans:
        if span.label in ("PER", PERSON):
            end = span.end
            while span.label == "PER" and (nexus := _NEXUS.match(text, end)):
                # The article may belong to the by-name: `de La Roche`.
                starts = (at for at in range(end, nexus.end() + 1) if at in by_names)
                by_name = by_names.get(next(starts, -1))
                if by_name is None or not _is_by_name(text, by_name, nexus[0]):
                    break
                end = by_name.end
            yield Mention(span.start, end, PERSON, span.score)


def _is_by_name(text: str, span: Mention, nexus: str) -> bool:
    if span.label == "PER":  # not the other party of `emit Hugo de Petro`
        return regex.search(_CALLED, nexus.lower()) is not None
    # `de Sancto Victore`, but not `de ecclesia Sancti Victoris`
    return span.label != "INS" or _name_of(text, span, []) == span[:2]


def _places(text: str, spans: list[Mention]) -> Iterator[Mention]:
    places = [span for span in spans if span.label == "LOC"]
    starts = [place.start for place in places]
    for span in spans:
        if span.label == "LOC" or (span.label == "NAT" and not text[slice(*span[:2])].islower()):
            yield Mention(span.start, span.end, PLACE, span.score)
        elif span.label == "INS":
            inner = places[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
            if name := _name_of(text, span, inner):
                yield Mention(*name, PLACE, span.score)


def _name_of(text: str, house: Mention, places: list[Mention]) -> tuple[int, int] | None:
    """`Santa María de Valbuena` in `monasterio de Santa María de Valbuena`."""
    parts = [(place.start, place.end) for place in places]
    saint = None
    for word in _WORD.finditer(text, house.start, house.end):
        if _SAINT.fullmatch(word[0]):
            saint = word.start() if saint is None else saint
            continue
        if not _KIND.fullmatch(word[0]) and (saint is not None or word[0][0].isupper()):
            parts.append((word.start() if saint is None else saint, word.end()))
        saint = None
    return (min(parts)[0], max(end for _, end in parts)) if parts else None


def _outermost(spans: Iterator[Mention]) -> Iterator[Mention]:
    reached = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= reached:
            reached = span.end
            yield span


def from_edition(text: str, spans: list[Mention]) -> list[Mention]:
    """PERS and LOC from an edition's `person` and `place`, however it treats by-names.

    `[Hugo] de [Ponte]` and `[Hugo de Ponte]` both become `[Hugo de [Ponte]]`.
    """
    labels = {"person": "PER", "place": "LOC"}
    names = [span._replace(label=labels[span.label]) for span in spans if span.label in labels]
    for person in [name for name in names if name.label == "PER"]:
        if by_name := _BY_NAME.search(text, person.start, person.end):
            names.append(Mention(by_name.end(), person.end, "LOC"))
    return persons_and_places(text, names)


def person_place(doc: Doc) -> Doc:
    """A new Doc with PERS and LOC for its entities, and all else as before."""
    text = doc.text
    converted = make_doc(
        text,
        spans=persons_and_places(text, mentions(doc)) if ENTITIES_KEY in doc.spans else None,
        zones=mentions(doc, ZONES_KEY) if ZONES_KEY in doc.spans else None,
        vocab=doc.vocab,
    )
    converted.user_data.update(doc.user_data)
    return converted
