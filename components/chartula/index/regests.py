"""A charter's line in the calendar: who gave what to whom, and where."""

from collections.abc import Container
from typing import NamedTuple

import regex

from chartula.charter import Mention
from chartula.index.charters import Charter, Name
from chartula.index.sounds import tidy, words

_I = frozenset(words("ego nos je ge nous yo nós io"))
_TO = frozenset(words("a à ad au aus aux al vobis tibi vos"))
_NOT_TO = frozenset(words("de del du des in en cum pro per par por ab ex apud super inter"))
_DATIVE = regex.compile(r"(?:o|i|e|ibus|[^s]is)$")
_NAME_BEFORE = regex.compile(r"\p{Lu}\p{L}*\P{L}+$")
_FULL_STOP = regex.compile(r"\p{Ll}{2}\.\s+\p{Lu}")
_CLAUSES = ("LEG", "PROP", "TIM")
_OBJECTS = ("EST", "TAX", "MON", "COM")
_REACH = 160  # characters between a verb and its object or recipient


class Regest(NamedTuple):
    charter: Charter
    issuers: list[Name]
    recipients: list[Name]
    transaction: str
    place: Name | None


def _leading(name: Name) -> str:
    start = name.phrase[0]
    return name.charter.text[max(0, start - 30) : start]


def _issuers(names: list[Name]) -> list[Name]:
    titled = [name for name in names if name.zone == "intitulatio"]
    if titled:
        # Later ones belong to charters quoted in this one.
        charter = titled[0].charter
        end = next(zone.end for zone in charter.zones if zone.end > titled[0].start)
        titled = [name for name in titled if name.start < end]
        return [name for name in titled if name.kind == "person"] or titled[:1]
    speakers = (
        name
        for name in names
        if name.kind == "person"
        and name.zone in ("", "publicatio", "narratio", "dispositio")
        and _I.intersection(words(_leading(name))[-3:])
    )
    return [first] if (first := next(speakers, None)) else []


def _is_recipient(name: Name) -> bool:
    """After a word for "to", or in what may be the dative."""
    before = words(_leading(name))
    # De dicto Hugone; but in `in Welsa monasterio` the preposition is spent.
    reach = 1 if _NAME_BEFORE.search(_leading(name)) else 2
    if _NOT_TO.intersection(before[-reach:]):
        return False
    return bool(_TO.intersection(before[-3:]) or _DATIVE.search((words(name.text) or ("",))[0]))


def _distance(verb: Mention, start: int, end: int) -> int:
    # What follows the verb is likelier to belong to it.
    return start - verb.end if start >= verb.end else 2 * (verb.start - end)


def make_regest(charter: Charter, indexed: Container[Name]) -> Regest:
    free, clause_end = [], 0  # what stands outside conditions, bounds and regnal years
    for span in charter.spans:
        if span.start >= clause_end:
            free.append(span)
            clause_end = span.end if span.label in _CLAUSES else clause_end
    starts = {span.start for span in free}
    outer = [name for name in charter.names if not name.parent and name in indexed]
    parties = [name for name in outer if name.kind != "place" and name.start in starts]

    issuers = _issuers(parties)
    recipients = [name for name in parties if name.zone == "inscriptio"][:1]
    acts = [span for span in free if charter.zone_at(span.start) in ("dispositio", "")]
    transaction = ""
    if verb := next((span for span in acts if span.label == "TRANS"), None):
        near = [s for s in acts if s.label in _OBJECTS and _distance(verb, *s[:2]) < 3 * _REACH]
        thing = min(near, key=lambda s: (s.label != "EST", _distance(verb, *s[:2])), default=None)
        transaction = ": ".join(tidy(charter.text[s.start : s.end]) for s in (verb, thing) if s)
        candidates = [
            name
            for name in parties
            if _distance(verb, *name.phrase) < _REACH
            and name not in issuers
            and not _FULL_STOP.search(charter.text, *sorted((verb.end, name.phrase[0] + 1)))
            and _is_recipient(name)
        ]
        recipients = recipients or sorted(candidates, key=lambda n: _distance(verb, *n.phrase))[:1]
    places = [name for name in outer if name.kind == "place" and name.zone == "datatio"]
    return Regest(charter, issuers, recipients, transaction, places[0] if places else None)
