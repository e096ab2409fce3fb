"""The `chartula_values` component, and the getters that read its results."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from chartula.charter import ENTITIES_KEY


@Language.factory("chartula_values", assigns=["doc._.issued", "span._.value", "span._.actor"])
def make_values(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from chartula.index.values import add_values  # late: every pipeline imports this module

    return partial(add_values, overwrite=True)


def _extra(key: str, span: Span) -> Any:
    """Looks the span up by its label too, since a NUM and a MON may have the same bounds."""
    group = span.doc.spans.get(ENTITIES_KEY)
    if group is None:
        return None
    for other, extra in zip(group, group.attrs.get("extras", ()), strict=False):
        if (other.start, other.end, other.label) == (span.start, span.end, span.label):
            return extra.get(key)
    return None


Span.set_extension("value", getter=partial(_extra, "value"), force=True)
Span.set_extension("actor", getter=partial(_extra, "actor"), force=True)
Doc.set_extension("issued", getter=lambda doc: doc.user_data.get("issued"), force=True)
