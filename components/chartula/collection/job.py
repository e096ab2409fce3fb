"""One run over a collection: read, tag if asked, write, and account for everything."""

import logging
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from chartula import formats
from chartula.charter import ENTITIES_KEY
from chartula.collection import progress
from chartula.collection.output import Output
from chartula.collection.tagging import Tagger
from chartula.collection.workspace import Journal
from chartula.collection.writing import STREAMED, WITH_TOKENS, Writer
from chartula.errors import InputError
from chartula.formats import Source
from chartula.formats.options import DEFAULTS, ReadOptions
from chartula.formats.sources import Paths, cause

logger = logging.getLogger("chartula")


@dataclass
class Summary:
    charters: int = 0
    entities: int = 0
    problems: int = 0  # each was logged as an error
    delivered: bool = False


def process(
    inputs: Paths,
    target: str | Path | None,
    format: str,
    options: ReadOptions = DEFAULTS,
    *,
    tagger: Tagger | None = None,
    steps: Sequence[Callable[[Doc], Doc]] = (),
    overwrite: bool = False,
    conll_mode: str | None = None,
    strip: bool = False,
) -> Summary:
    """Writes the charters of `inputs` to `target`, or to standard output if that is `None`.

    With a `tagger`, the inputs' own annotations are left out. Each charter then passes through
    the `steps`. A bad file or line is logged and counted, and the rest goes on.
    """
    # A caller's steps may need tokens.
    tokenize = format in WITH_TOKENS or bool(steps)
    job = _Job(replace(options, tokenize=tokenize), tagger, steps)
    sources = formats.find(inputs, replace(options, on_error=partial(job.report, None)))
    output = Output(target, format, sources, overwrite=overwrite)
    writer = Writer(format, options, conll_mode, strip, tagged=tagger is not None)
    with output.drafts() as (folder, journal):
        direct = output.path is None and format in STREAMED
        with closing(job.charters(sources, journal, direct and sys.stdout.isatty())) as charters:
            if direct:
                writer.show(doc for _, doc in charters)
            for _, group in groupby(charters, lambda charter: output.names[charter[0]]):
                job.write(*_first_source_and_docs(group), writer, output, folder)
        if not job.summary.charters and not job.summary.problems:
            raise InputError("found no charter in the input")
        for source in job.blank:  # a blank page still belongs to its book
            if writer.is_in_place(source):
                job.write(source, (), writer, output, folder)
        job.summary.delivered = not output.is_stream and any(map(Path.is_file, folder.rglob("*")))
    return job.summary


def _first_source_and_docs(charters: Iterator[tuple[Source, Doc]]) -> tuple[Source, Iterator[Doc]]:
    source, first = next(charters)
    return source, chain([first], (doc for _, doc in charters))


@dataclass
class _Job:
    options: ReadOptions
    tagger: Tagger | None
    steps: Sequence[Callable[[Doc], Doc]]
    summary: Summary = field(default_factory=Summary)
    troubled: set[Source | None] = field(default_factory=set)
    blank: list[Source] = field(default_factory=list)
    broken: bool = False  # the stream of charters failed, through no fault of a file

    def report(self, source: Source | None, message: object) -> None:
        logger.error(message)
        self.summary.problems += 1
        self.troubled.add(source)

    def refuse(self, source: Source, reason: str) -> None:
        self.report(source, f"{source.label}: {reason}")

    def charters(
        self, sources: list[Source], journal: Journal, quiet: bool
    ) -> Generator[tuple[Source, Doc], None, None]:
        stream = self._read(sources)
        if self.tagger:
            stream = self.tagger(stream, journal, self.refuse, self._results)
        try:
            with closing(stream), progress.bar(sources, quiet) as advance:
                for source, doc in stream:
                    for step in self.steps:
                        doc = step(doc)
                    self.summary.charters += 1
                    self.summary.entities += len(doc.spans.get(ENTITIES_KEY, ()))
                    advance(source)
                    yield source, doc
        except Exception:
            self.broken = True
            raise

    def _results(self) -> ReadOptions:
        """No writer asks what a word looks like, and a bare vocabulary does not work it out."""
        return ReadOptions(tokenize=self.options.tokenize, vocab=None if self.steps else Vocab())

    def _read(self, sources: list[Source]) -> Generator[tuple[Source, Doc], None, None]:
        for source in sources:
            options = replace(self.options, on_error=partial(self.report, source))
            if self.tagger:
                options = replace(options, annotations=False, tokenize=False)
            doc = None
            for doc in formats.read_source(source, options):
                yield source, doc
            if doc is None and source not in self.troubled:
                self.blank.append(source)

    def write(
        self, source: Source, docs: Iterable[Doc], writer: Writer, output: Output, folder: Path
    ) -> None:
        """Writes the draft that begins with `source`, and withdraws it if it would do harm."""
        name = output.names[source]
        draft = folder / name
        draft.parent.mkdir(parents=True, exist_ok=True)
        in_place = writer.is_in_place(source)
        alone = in_place or (output.is_folder and draft != folder)
        try:
            writer.write(docs, draft, source)
        except Exception as error:
            if self.broken or not alone or isinstance(error, OSError):
                raise
            draft.unlink(missing_ok=True)
            self.refuse(source, cause(error, "written"))
            return
        incomplete = source in self.troubled if alone else bool(self.troubled)
        if incomplete and (in_place or output.replaces_input(name)):
            draft.unlink()
            place = output.destination(name) if output.path else source.label
            logger.error("%s: not written, as charters would be missing from it", place)
