"""This process, several processes or a Dask cluster, each behind a standard Executor."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

from chartula.errors import InputError

_CLUSTER_BACKLOG = 256  # keeps over a hundred workers busy, whenever they arrive


class Workers(NamedTuple):
    executor: Executor
    backlog: int  # how many batches may be under way while the next is read


class _Inline(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


def start(count: int = 1, scheduler: str | None = None) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        return _cluster(scheduler)
    return _processes(count) if count > 1 else nullcontext(Workers(_Inline(), 0))


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    import torch

    threads = max(1, torch.get_num_threads() // count)
    pool = ProcessPoolExecutor(count, initializer=_prepare, initargs=(threads,))
    try:
        yield Workers(pool, 2 * count)
    except BrokenExecutor as error:
        raise InputError(
            "a worker died, perhaps for lack of memory: run again with fewer --workers"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(threads: int) -> None:
    import torch

    torch.set_num_threads(threads)
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))  # Ctrl-C: the parent speaks for all
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Or the workers of a killed command would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install chartula's extra `cluster`") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {address}: {error}") from error
    with client:
        try:
            yield Workers(client.get_executor(pure=False), _CLUSTER_BACKLOG)
        except CancelledError as error:
            raise InputError("lost the scheduler: run again to go on") from error
        except KilledWorker as error:
            raise InputError("one batch kept killing workers: give them more memory") from error
