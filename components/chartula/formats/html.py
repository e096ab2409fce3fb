"""A self-contained page in the manner of displaCy's span view, with zones and filters.

displaCy's renderer compares every token with every span, respaces the text and escapes no
label, so the markup is made here: each span is one inline element around its unchanged words.
"""

import re
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile

from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.formats.captions import charter_id, value_of
from chartula.formats.nesting import Event, events
from chartula.labels import COLORS, LABELS, ZONES

_ASSETS = files("chartula.formats") / "assets"
# A browser would turn a bare CR into LF, and drop a NUL.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\0": "\ufffd"}
_SPECIAL = re.compile(f"[{''.join(_ESCAPES)}]")
_LONGEST_CAPTION = 100
# A browser's time grows faster than a paragraph, so a very long one ends at the next stop.
_LONGEST_PARAGRAPH = 10_000
_STOP = re.compile(r"[.;\n]\s+|\n")


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ESCAPES[match[0]], text)


_escape_label = lru_cache(maxsize=256)(_escape)


def stylesheet() -> str:
    """The CSS for `render_charter` and `render_legend`. It touches nothing else on a page."""
    colors = COLORS | {"PERS": COLORS["PER"]}
    rules = (f'[data-label="{label}"] {{ --color: {color}; }}\n' for label, color in colors.items())
    return (_ASSETS / "charter.css").read_text("utf-8") + "".join(rules)


def script() -> str:
    """The JavaScript that makes the legend filter. It goes after the legend."""
    return (_ASSETS / "legend.js").read_text("utf-8")


def render_charter(
    text: str, spans: Sequence[Mention], zones: Sequence[Mention] = (), prefix: str = "m"
) -> str:
    """One charter's wording as HTML. `spans[i]` has the id `{prefix}{i}`, for links to it."""
    prefix = _escape(prefix)
    parts: list[str] = []
    depth = length = 0
    for event, value in events(text, spans, zones):
        if event is Event.TEXT:
            length += len(value)
            if length > _LONGEST_PARAGRAPH and not depth and (stop := _STOP.search(value)):
                parts.append(f"{_escape(value[: stop.end()])}</p><p>")
                value, length = value[stop.end() :], 0
            parts.append(_escape(value))
        elif event is Event.CLOSE:
            depth -= 1
            parts.append("</span></span>")
        elif event is Event.ZONE:
            length = 0
            label = f' data-label="{_escape_label(value[-1])}"' if value else ""
            name = _escape_label(" · ".join(value))
            parts.append("</p></div>" if parts else "")
            parts.append(f'<div class="chartula-zone"{label} data-name="{name}"><p>')
        else:
            depth += 1
            id = f' id="{prefix}{value}"' if event is Event.OPEN else ""
            parts.append(f'<span class="chartula-span"{id}{_attributes(spans[value])}><span>')
    return f'<div class="chartula-text">{"".join(parts)}</p></div></div>'


def _attributes(span: Mention) -> str:
    hint = label = _escape_label(span.label)
    if span.extra and (value := value_of(span)) is not None:
        hint += f" = {_escape(str(value))}"
    if span.score is not None:
        hint += f" · score {span.score:.2f}"
    # Words narrower than their label get room, or the next label would cover it.
    lack = len(span.label) + 2 - (span.end - span.start)
    room = f' style="--lack:{lack}"' if lack > 0 else ""
    return f' data-label="{label}" title="{hint}"{room}'


def render_legend(labels: Mapping[str, int], zones: Mapping[str, int]) -> str:
    """A checkbox for each label and zone, with how often it occurs."""
    groups = []
    for kind, title, counts, known in (
        ("span", "Labels", labels, LABELS),
        ("zone", "Zones", zones, ZONES),
    ):
        names = [name for name in known if name in counts] + sorted(counts.keys() - known.keys())
        boxes = "".join(
            f'<label data-label="{_escape(name)}" '
            f'title="{known[name].description if name in known else ""}">'
            f'<input type="checkbox" checked autocomplete="off">{_escape(name)} '
            f"<small>{counts[name]:,}</small></label>"
            for name in names
        )
        if boxes:
            groups.append(
                f'<div role="group" aria-label="{title}" data-kind="{kind}"><b>{title}</b>{boxes}'
                '<button type="button">all</button><button type="button">none</button></div>'
            )
    if not groups:
        return ""
    return (
        '<details class="chartula-legend" open><summary>Legend and filters</summary>'
        f"{''.join(groups)}</details>"
    )


def _heading(doc: Doc, number: int) -> str:
    facts = dict(doc.user_data.get("meta") or {})
    if issued := doc.user_data.get("issued"):
        doubt = " (year in doubt)" if doc.user_data.get("year_in_doubt") else ""
        facts["issued"] = f"{issued}{doubt}"
    items = []
    for key, value in facts.items():
        if isinstance(value, str | int | float) and value != "":
            wide = ' class="wide"' if len(str(value)) > _LONGEST_CAPTION else ""
            items.append(f"<div{wide}><dt>{_escape(str(key))}<dd>{_escape(str(value))}</div>")
    title = _escape(charter_id(doc, number))
    return f'<h2><a href="#c{number}">{title}</a></h2><dl>{"".join(items)}</dl>'


def write(docs: Iterable[Doc], path: Path) -> None:
    """One page. The n-th charter is `#c{n}`, counted from 1, and its i-th span `#c{n}-{i}`."""
    labels: Counter[str] = Counter()
    zone_labels: Counter[str] = Counter()
    title = "No charters"
    # The legend comes first but counts everything, so the charters wait on disk.
    with TemporaryFile(dir=path.parent) as body:
        for number, doc in enumerate(docs, 1):
            spans, zones = mentions(doc), mentions(doc, ZONES_KEY)
            labels.update(span.label for span in spans)
            zone_labels.update(zone.label for zone in zones)
            title = f"{number:,} charters" if number > 1 else _escape(charter_id(doc, number))
            text = doc.text
            body.write(
                f'<article id="c{number}" style="--length:{len(text)}">{_heading(doc, number)}'
                f"{render_charter(text, spans, zones, f'c{number}-')}</article>\n".encode()
            )
        head = (
            '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<title>{title}</title>\n<link rel="icon" href="data:,">\n'
            f"<style>\n{(_ASSETS / 'page.css').read_text('utf-8')}{stylesheet()}</style>\n"
            f"{render_legend(labels, zone_labels)}\n<script>\n{script()}</script>\n<main>\n"
        )
        with path.open("wb") as page:
            page.write(head.encode())
            body.seek(0)
            shutil.copyfileobj(body, page)
            page.write(b"</main>\n</html>\n")
