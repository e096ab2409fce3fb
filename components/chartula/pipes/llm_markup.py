"""Spans as tags in the text, `<PER>Otto</PER>`, which is how the language model answers.

Only the scheme's labels count as tags, so the brackets and braces of editions need no escaping.
"""

import re
from collections.abc import Collection, Sequence
from os.path import commonprefix

from chartula.charter import Mention
from chartula.formats.nesting import Event, events

_FENCED = re.compile(r"\s*```\w*\n(.*)```\s*", re.DOTALL)


class BadReply(ValueError):
    """The message is for the user, and for the model when it is asked again."""


def mark_up(text: str, spans: Sequence[Mention]) -> str:
    tags = {Event.OPEN: "<{}>", Event.REOPEN: "<{}>", Event.CLOSE: "</{}>"}
    return "".join(
        value if event is Event.TEXT else tags[event].format(spans[value].label)
        for event, value in events(text, spans, ())
        if event is not Event.ZONE
    )


def read_reply(reply: str, text: str, labels: Collection[str]) -> list[Mention]:
    """The spans as offsets of `text`, which the reply must repeat but for its white space."""
    if fenced := _FENCED.fullmatch(reply):
        reply = fenced[1]
    first, *rest = re.split(f"<(/?)({'|'.join(map(re.escape, labels))})>", reply)
    wording = "".join(first.split())
    unclosed: list[tuple[int, str]] = []
    spans = set()
    for closing, label, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if not closing:
            unclosed.append((len(wording), label))
        elif not unclosed or unclosed[-1][1] != label:
            raise BadReply(f"</{label}> does not close the tag that was opened last")
        elif (start := unclosed.pop()[0]) == len(wording):
            raise BadReply(f"<{label}> holds no words")
        else:
            spans.add((start, len(wording), label))
        wording += "".join(following.split())
    if unclosed:
        raise BadReply(f"<{unclosed[-1][1]}> is never closed")

    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    if wording != (expected := "".join(text.split())):
        same = len(commonprefix([wording, expected]))  # noqa: RUF071
        there = repr(text[offsets[same] :][:30]) if same < len(offsets) else "its end"
        raise BadReply(f"the reply departs from the text at {there}, or uses an unknown tag there")
    ordered = sorted(spans, key=lambda span: (span[0], -span[1], span[2]))
    return [Mention(offsets[start], offsets[end - 1] + 1, label) for start, end, label in ordered]
