"""The `chartula_values` component, and the getters that read its results."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from chartula.charter import ENTITIES_KEY


@Language.factory("chartula_values", assigns=["doc._.issued", "span._.value", "span._.actor"])
def make_values(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    # Every pipeline on the machine imports this module, so nothing is loaded or set before now.
    from chartula.index.values import add_values

    Span.set_extension("value", getter=partial(_extra, "value"), force=True)
    Span.set_extension("actor", getter=partial(_extra, "actor"), force=True)
    Doc.set_extension("issued", getter=_issued, force=True)
    return partial(add_values, overwrite=True)


def _extra(key: str, span: Span) -> Any:
    """Looks the span up by its label too, since a NUM and a MON may have the same bounds."""
    group = span.doc.spans.get(ENTITIES_KEY)
    if group is None or "extras" not in group.attrs:
        return None
    # Start where it stands in a group in reading order, as a pipeline's is.
    first = bisect_left(group, span.start, key=attrgetter("start"))
    for place in chain(range(first, len(group)), range(first)):
        other = group[place]
        if (other.start, other.end, other.label) == (span.start, span.end, span.label):
            return group.attrs["extras"][place].get(key)
    return None


def _issued(doc: Doc) -> str | None:
    return doc.user_data.get("issued")
