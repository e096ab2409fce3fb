"""spaCy's entry point: importing this registers the taggers and all that configs name."""

from collections.abc import Callable

from spacy.language import Language
from spacy.util import registry

from chartula.pipes import bio, encoders, span_model, spans, stacked, transformer  # noqa: F401
from chartula.text.tokenizer import CharterTokenizer
from chartula.training import checkpoints, corpus, noise, optimizer, subwords  # noqa: F401

# spaCy's limit of a million characters guards its parser's memory. Ours grows slowly.
MAX_CHARACTERS = 10_000_000


def _create_tokenizer(nlp: Language) -> CharterTokenizer:
    nlp.max_length = MAX_CHARACTERS
    return CharterTokenizer(nlp.vocab)


@registry.tokenizers("chartula.Tokenizer.v1")
def charter_tokenizer() -> Callable[[Language], CharterTokenizer]:
    return _create_tokenizer
