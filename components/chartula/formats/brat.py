"""brat's stand-off files: a .txt and a .ann for each charter."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from spacy.tokens import Doc

from chartula.charter import ZONES_KEY, Mention, mentions
from chartula.errors import InputError
from chartula.formats.exchange import Aligner, dump_identity, load_identity, named, trimmed
from chartula.formats.options import DEFAULTS, ReadOptions, decode
from chartula.labels import COLORS, LABELS, ZONES

_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*) *(?:\t(.*))?")
_OTHER_KINDS = re.compile(r"[REAMN#*]\S*\t")  # relations, events, attributes, links and notes
# A span is written as one fragment for each line, since a .ann line cannot hold a line break.
_FRAGMENT = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def read(path: Path, options: ReadOptions = DEFAULTS) -> Iterator[Doc]:
    """One .ann file, or all in a folder."""
    for file in sorted(path.glob("*.ann")) if path.is_dir() else [path]:
        if file.suffix == ".txt":
            file = file.with_suffix(".ann")
        text_file, meta_file = file.with_suffix(".txt"), file.with_suffix(".meta")
        if not text_file.is_file():
            raise InputError(f"its text, {text_file.name}, is not beside it")
        text = decode(text_file.read_bytes(), options)
        identity = decode(meta_file.read_bytes(), options) if meta_file.is_file() else None
        spans = zones = None
        if options.annotations:
            found = list(_spans(file, text, options))
            spans = [trimmed(span, text) for span in found if span.label not in ZONES]
            zones = [span for span in found if span.label in ZONES] or None
        about = load_identity(identity, file.stem)
        yield options.make_doc(text, **about, spans=spans, zones=zones)


def _spans(file: Path, text: str, options: ReadOptions) -> Iterator[Mention]:
    aligner = Aligner(text)
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(file.read_bytes(), options)), 1):
        if not line.strip() or _OTHER_KINDS.match(line):
            continue
        try:
            yield _span(line, aligner)
        except InputError as error:
            options.on_error(InputError(f"line {number}: {error}"))


def _span(line: str, aligner: Aligner) -> Mention:
    match = _SPAN.fullmatch(line)
    if match is None:
        raise InputError(f"expected the likes of 'T1<tab>PER 4 8<tab>Hugo', not {line!r:.60}")
    label, offsets, quote = match.groups()
    pairs = (pair.split() for pair in offsets.split(";"))
    ranges = sorted(aligner.locate([(int(start), int(end)) for start, end in pairs], quote))
    for (_, end), (start, _) in pairwise(ranges):
        if aligner.text[end:start].strip():
            raise InputError(f"the {label} span {quote!r:.60} has a gap: make it one span, or two")
    return Mention(ranges[0][0], ranges[-1][1], label)


def write(docs: Iterable[Doc], path: Path) -> None:
    """A folder for brat's data directory, with its configuration."""
    path.mkdir(parents=True, exist_ok=True)
    labels = dict.fromkeys([*LABELS, *ZONES])
    for name, doc in named(docs):
        text, lines = doc.text, []
        for number, span in enumerate(mentions(doc) + mentions(doc, ZONES_KEY), 1):
            label = re.sub(r"[^\w-]", "_", span.label)
            labels[label] = None
            if fragments := list(_FRAGMENT.finditer(text, span.start, span.end)):
                offsets = ";".join(f"{part.start()} {part.end()}" for part in fragments)
                lines.append(f"T{number}\t{label} {offsets}\t{' '.join(f[0] for f in fragments)}\n")
        for suffix, content in ("txt", text), ("ann", "".join(lines)), ("meta", dump_identity(doc)):
            (path / f"{name}.{suffix}").write_bytes(content.encode())
    # Without the overlap rule brat marks each nested span as an error.
    (path / "annotation.conf").write_bytes(
        "[entities]\n{}\n\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        "\n\n[events]\n\n[attributes]\n".format("\n".join(labels)).encode()
    )
    colors = "".join(f"{label}\tbgColor:{color}\n" for label, color in COLORS.items())
    (path / "visual.conf").write_bytes(f"[labels]\n\n[drawing]\n{colors}".encode())
