"""Which charters are most worth correcting."""

from spacy.tokens import Doc

from chartula.charter import mentions

# Opening a charter costs about as much as reading this many tokens.
_OVERHEAD = 100


def doubt(doc: Doc) -> float:
    """The number of wrong entities that the scores predict, for each 100 tokens of effort."""
    wrong = sum(1 - mention.score for mention in mentions(doc) if mention.score is not None)
    return 100 * wrong / (len(doc) + _OVERHEAD)
