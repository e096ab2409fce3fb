"""The `chartula_llm` component: pre-label with a language model at an endpoint that you name."""

from collections.abc import Callable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from chartula.charter import ENTITIES_KEY
from chartula.errors import InputError


# A factory of our own, because spacy-llm's `llm` falls back on OpenAI when no model is named.
@Language.factory(
    "chartula_llm",
    assigns=["doc.spans"],
    default_config={
        "url": None,
        "model": None,
        "key_variable": None,
        "proxy": None,
        "parameters": {"temperature": 0},
        "timeout": 600,
        "retries": 3,
        "corrections": 1,
        "workers": 1,
        "cache": None,
        "spans_key": ENTITIES_KEY,
        "labels": None,
        "rules": None,
        "examples": None,
        "max_tokens": 300,
    },
)
def make_llm(
    nlp: Language,
    name: str,
    url: str | None,
    model: str | None,
    key_variable: str | None,
    proxy: str | None,
    parameters: dict,
    timeout: float,
    retries: int,
    corrections: int,
    workers: int,
    cache: str | None,
    spans_key: str,
    labels: dict[str, str] | None,
    rules: str | None,
    examples: list[str] | None,
    max_tokens: int,
) -> Callable[[Doc], Doc]:
    try:
        from spacy_llm.cache import BatchCache
        from spacy_llm.pipeline.llm import LLMWrapper
    except ImportError as error:
        raise InputError("the LLM component needs chartula's extra `llm`") from error
    from chartula.pipes.llm_endpoint import Endpoint
    from chartula.pipes.llm_task import NestedSpansTask

    task = NestedSpansTask(
        spans_key=spans_key, labels=labels, rules=rules, examples=examples, max_tokens=max_tokens
    )
    endpoint = Endpoint(
        url=url,
        model=model,
        key_variable=key_variable,
        proxy=proxy,
        parameters=parameters,
        timeout=timeout,
        retries=retries,
        corrections=corrections,
        workers=workers,
        cache=Path(cache).expanduser() if cache else None,
    )
    # Its cache would return the stored Doc, with another charter's id, so the endpoint has ours.
    unused = BatchCache(path=None, batch_size=1, max_batches_in_mem=1)
    return LLMWrapper(name, vocab=nlp.vocab, task=task, model=endpoint, cache=unused, save_io=False)
