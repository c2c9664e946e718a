"""Doing a job on many batches, in other processes or on the caller's executor."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any, TypeVar

import loky

from queens._model.errors import QueensError
from queens.simulation._parcel import Job, Parcel

T = TypeVar("T")

# How many batches are submitted ahead: for each process of our own, and to an unknown executor.
_AHEAD_FOR_A_WORKER = 4
_AHEAD = 256
_SECONDS_BETWEEN_LOOKS = 0.2

_pools: dict[Any, int] = {}  # Those at work, each with the id of the process that started it.


class WorkerError(QueensError, BrokenProcessPool):
    """A worker process died."""


def in_processes(
    job: Job[T], batches: Iterable[range], workers: int | None
) -> Generator[T, None, None]:
    """The results in order. However this ends, no process is left running."""
    if multiprocessing.current_process().daemon:
        raise QueensError("This process is a daemon, which may start no others. Pass workers=1.")
    workers = workers or loky.cpu_count()
    context = multiprocessing.get_context("fork") if _forks() else None
    # A forked worker inherits the job, so there nothing need be pickled.
    given = job if context else Parcel(job).packed
    pool = loky.ProcessPoolExecutor(
        workers, context=context, initializer=_start_work, initargs=(given, os.getpid())
    )
    _pools[pool], finished = os.getpid(), False
    try:
        for result in _gathered(pool, _do_the_job, batches, _AHEAD_FOR_A_WORKER * workers, deque()):
            _stop_pools_at_exit()
            yield result
        finished = True
    finally:
        # No future is cancelled first: that makes some releases of loky leave their workers.
        pool.shutdown(kill_workers=not finished)
        del _pools[pool]


@cache
def _stop_pools_at_exit() -> None:
    """Otherwise a program that leaves records unread would wait, at its end, for those queued.

    `atexit` is too late for this. The last hook runs first, so this must come after loky's own.
    """

    def stop() -> None:
        for pool, owner in [*_pools.items()]:
            if owner == os.getpid():
                pool.shutdown(kill_workers=True)

    threading._register_atexit(stop)  # type: ignore[attr-defined]  # noqa: SLF001


def on_executor(
    job: Job[T], batches: Iterable[range], executor: Executor
) -> Generator[T, None, None]:
    """The results in order. The executor is left open."""
    waiting: deque[Future[T]] = deque()
    try:
        yield from _gathered(executor, Parcel(job), batches, _AHEAD, waiting)
    finally:
        for future in waiting:
            future.cancel()


def _gathered(
    executor: Executor, job: Job[T], batches: Iterable[range], ahead: int, waiting: deque[Future[T]]
) -> Generator[T, None, None]:
    """As `executor.map`, which would submit every batch at once."""
    try:
        for batch in batches:
            waiting.append(executor.submit(job, batch))
            if len(waiting) == ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise WorkerError(
            "A worker process died. It may have been killed or run out of memory, or a bot may "
            "have crashed it. With workers=1 the matches are played in this process."
        ) from error


def _forks() -> bool:
    """Whether this program starts its processes by forking. Asking does not settle that."""
    method = multiprocessing.get_start_method(allow_none=True)
    return (method or multiprocessing.get_all_start_methods()[0]) == "fork"


_job: Job[Any]  # In a worker: it is given once, as a bot may carry a large model.


def _start_work(job: Job[Any], parent: int) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _do_the_job(batch: range) -> Any:
    return _job(batch)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each keeps watch."""
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()  # There, an orphan keeps its parent's id.
    else:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
