"""The progress bar, which shows only where standard error is a terminal."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from chartula.formats import Source


@contextmanager
def bar(sources: list[Source], quiet: bool) -> Iterator[Callable[[Source], object]]:
    """Gives a function to call with each finished charter's source."""
    by_file = len(sources) > 1
    unit = " files" if by_file else " charters"
    with tqdm(unit=unit, disable=True if quiet else None, leave=False) as meter:
        if meter.disable:
            yield lambda source: None
            return
        with logging_redirect_tqdm([logging.getLogger("chartula")]):
            if by_file:
                meter.reset(len(sources))
                position = {source: index for index, source in enumerate(sources)}
                yield lambda source: meter.update(position[source] - meter.n)
            else:
                if sources and sources[0].format == "jsonl" and sources[0].path.is_file():
                    meter.reset(_count_lines(sources[0].path))
                yield lambda source: meter.update()


def _count_lines(path: Path) -> int:
    with path.open("rb") as lines:
        return sum(1 for _ in lines)
