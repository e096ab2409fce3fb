"""The spacy-llm task: ask for nested spans, and accept only replies that keep the text."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from chartula.charter import mentions
from chartula.errors import InputError
from chartula.formats import inline
from chartula.labels import LABELS
from chartula.pipes import llm_prompt
from chartula.pipes.llm_endpoint import Question, turn
from chartula.pipes.llm_markup import BadReply, mark_up, read_reply


class NestedSpansTask:
    """Without `labels`, it uses the 19 labels with the guide's rules and examples.

    `examples` are in the guide's notation, `Ego {PER Otto}`. What could not be labelled is logged
    and listed in the span group's `attrs["failures"]`, as {"start", "end", "cause"}.
    """

    def __init__(
        self,
        *,
        spans_key: str,
        labels: Mapping[str, str] | None,
        rules: str | None,
        examples: Sequence[str] | None,
        max_tokens: int,
    ) -> None:
        if labels is None:
            labels = {name: label.description for name, label in LABELS.items()}
            rules = llm_prompt.RULES if rules is None else rules
            examples = llm_prompt.EXAMPLES if examples is None else examples
        if not labels or not all(re.fullmatch(r"\w+", name) for name in labels):
            raise InputError("the LLM component needs labels, made of letters, digits and _")
        if max_tokens < 1:
            raise InputError("max_tokens must be at least 1")
        self.spans_key, self.max_tokens, self._labels = spans_key, max_tokens, tuple(labels)
        self.preamble = [turn("system", llm_prompt.instructions(labels, rules))]
        for doc in map(inline.parse, examples or ()):
            if unknown := {span.label for span in mentions(doc)} - labels.keys():
                raise InputError(f"an example uses {', '.join(sorted(unknown))}, not in the labels")
            answer = mark_up(doc.text, mentions(doc))
            self.preamble += [turn("user", doc.text), turn("assistant", answer)]

    def generate_prompts(self, docs: Iterable[Doc]) -> Iterable[list[Question]]:
        for doc in docs:
            texts = (passage.text for passage in passages(doc, self.max_tokens))
            yield [
                Question(
                    [*self.preamble, turn("user", text)],
                    partial(read_reply, text=text, labels=self._labels),
                )
                for text in texts
            ]

    def parse_responses(self, docs: Iterable[Doc], responses: Iterable[Any]) -> Iterable[Doc]:
        for doc, answers in zip(docs, responses, strict=True):
            spans, failures = [], []
            for passage, answer in zip(passages(doc, self.max_tokens), answers, strict=True):
                offset = passage.start_char
                if isinstance(answer, BadReply):
                    failures.append(_report(doc, offset, passage.end_char, str(answer)))
                    continue
                for start, end, label, *_ in answer:
                    if span := doc.char_span(offset + start, offset + end, label):
                        spans.append(span)
                    else:
                        cause = f"its {label} span starts or ends inside a word"
                        failures.append(_report(doc, offset + start, offset + end, cause))
            doc.spans[self.spans_key] = SpanGroup(
                doc, name=self.spans_key, spans=spans, attrs={"failures": failures}
            )
            yield doc


def _report(doc: Doc, start: int, end: int, cause: str) -> dict[str, Any]:
    charter = doc.user_data.get("id") or f"{doc[:8].text!r}…"
    logging.getLogger("chartula").warning(
        "%s: the model's labels for characters %d to %d are left out: %s",
        *(charter, start, end, cause),
    )
    return {"start": start, "end": end, "cause": cause}


def passages(doc: Doc, max_tokens: int) -> Iterator[Span]:
    """Models copy short texts more faithfully. Cuts fall between sentences where they can."""
    start = 0
    while start < len(doc):
        end = min(start + max_tokens, len(doc))
        if end < len(doc):
            end = max(range(end, start + max_tokens // 2, -1), key=partial(_pause, doc))
        if doc[start:end].text.strip():
            yield doc[start:end]
        start = end


def _pause(doc: Doc, index: int) -> tuple[bool, bool, bool]:
    """How good a cut before this token is. A stop after `H` or `XII` ends no sentence."""
    word, mark = doc[max(index - 2, 0)], doc[index - 1]
    spaced = bool(mark.whitespace_) or mark.is_space or doc[index].is_space
    stop = spaced and mark.text in ".;:!?" and len(word) > 3 and not word.is_upper
    return stop, spaced and mark.is_punct, spaced
