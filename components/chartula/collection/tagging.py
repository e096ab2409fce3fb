"""Tags a stream of charters in batches, in order, with a bounded number under way."""

import json
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc

from chartula.collection import workers
from chartula.collection.pipeline import Pipeline
from chartula.collection.workspace import Journal
from chartula.formats import Source
from chartula.formats.jsonl import from_record
from chartula.formats.options import ReadOptions

BATCH_CHARACTERS = 100_000
_BATCH_CHARTERS = 256


class _Waiting(NamedTuple):
    """A charter without its Doc, which is some thirty times the size of the text."""

    source: Source
    user_data: dict[str, Any]
    text: str
    key: bytes
    earlier: str | None  # its result, if the journal has one


@dataclass
class Tagger:
    pipeline: Pipeline
    workers: int = 1
    scheduler: str | None = None
    reused: int = 0  # how many results came from an earlier run's journal

    def __call__(
        self,
        charters: Iterable[tuple[Source, Doc]],
        journal: Journal,
        refuse: Callable[[Source, str], None],
        options: Callable[[], ReadOptions] = ReadOptions,
    ) -> Generator[tuple[Source, Doc], None, None]:
        """New Docs, tagged from the text alone. `refuse` is told of those that cannot be.

        `options` says how to make each batch's Docs.
        """
        under_way: deque[tuple[list[_Waiting], Future[list[str]] | None]] = deque()
        resuming = not journal.is_empty()  # else its results are this run's, of repeated texts
        with workers.start(self.workers, self.scheduler) as (executor, backlog):
            for batch in self._batches(charters, journal):
                texts = [charter.text for charter in batch if charter.earlier is None]
                self.reused += len(batch) - len(texts) if resuming else 0
                future = executor.submit(self.pipeline.annotate, texts) if texts else None
                under_way.append((batch, future))
                while under_way and (len(under_way) > backlog or _is_ready(under_way[0][1])):
                    yield from self._finish(*under_way.popleft(), journal, refuse, options())
            while under_way:
                yield from self._finish(*under_way.popleft(), journal, refuse, options())

    def _batches(
        self, charters: Iterable[tuple[Source, Doc]], journal: Journal
    ) -> Iterator[list[_Waiting]]:
        batch, size = [], 0
        for source, doc in charters:
            text = doc.text
            key = journal.key(self.pipeline.stamp, text)
            batch.append(_Waiting(source, doc.user_data, text, key, journal.get(key)))
            size += len(text)
            if size >= BATCH_CHARACTERS or len(batch) >= _BATCH_CHARTERS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _finish(
        self,
        batch: list[_Waiting],
        future: Future[list[str]] | None,
        journal: Journal,
        refuse: Callable[[Source, str], None],
        options: ReadOptions,
    ) -> Iterator[tuple[Source, Doc]]:
        keys = [charter.key for charter in batch if charter.earlier is None]
        fresh = dict(zip(keys, future.result() if future else (), strict=True))
        journal.add(fresh.items())
        for source, user_data, text, key, earlier in batch:
            result = json.loads(earlier or fresh[key])
            if "error" in result:
                refuse(source, f"{user_data.get('id')}: {result['error']}")
                continue
            doubt = {"doubt": result.pop("doubt")} if self.pipeline.doubt else {}
            doc = from_record(result | {"text": text}, options)
            doc.user_data.update(user_data, **doubt)
            yield source, doc


def _is_ready(future: Future[list[str]] | None) -> bool:
    return future is None or future.done()
