"""Uses the cores for a network whose operations are too small for torch to share out."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_THREADS = 2  # about half of the work holds Python's lock, so more would only wait


def side_by_side(work: Callable[[Job], Result], jobs: list[Job]) -> list[Result]:
    """Gives each job one thread, and uses no more threads than torch would."""
    usual = torch.get_num_threads()
    if usual == 1:
        return list(map(work, jobs))
    torch.set_num_threads(1)
    try:
        if len(jobs) == 1:
            return [work(jobs[0])]
        with ThreadPoolExecutor(
            _MOST_THREADS, initializer=torch.set_num_threads, initargs=(1,)
        ) as threads:
            return list(threads.map(work, jobs))
    finally:
        torch.set_num_threads(usual)
