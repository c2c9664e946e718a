"""Doing a job on many batches, in processes of our own."""

import multiprocessing
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from queens.simulation._cores import usable_cores
from queens.simulation._parcel import Job, Parcel, UnsendableError
from queens.simulation._process import Worker
from queens.simulation._serving import SECONDS_BETWEEN_LOOKS, Answer

T = TypeVar("T")

_AHEAD_FOR_A_WORKER = 4  # batches
_SECONDS_TO_FINISH = 5
_MOST_ON_WINDOWS = 61  # It can wait on no more pipes at once.

# These keep pools of threads. A fork copies the pool but not the threads, and then waits for them.
_SPOILT_BY_A_FORK = {
    *("torch", "jax", "tensorflow", "onnxruntime", "mlx"),
    *("sklearn", "xgboost", "lightgbm", "faiss", "numba", "polars"),
}


def in_processes(job: Job[T], batches: Iterator[range], count: int) -> Generator[T, None, None]:
    """The results in order. However this ends, no process is left running."""
    with ExitStack() as stack:
        workers = _hired(job, count, stack)
        yield from _shared_out(batches, workers) if workers else map(job, batches)
        _let_finish(workers)


def _hired(job: Job[Any], count: int, stack: ExitStack) -> list[Worker]:
    """Workers that have the job. There are none if this process can start no others."""
    if multiprocessing.current_process().daemon:
        return []
    if not _forks() or _SPOILT_BY_A_FORK & sys.modules.keys():
        try:
            return _spawned(job, count, stack)
        except UnsendableError:
            if not _forks():
                raise
            stack.close()
    return _started(job, count, stack)


def _forks() -> bool:
    """Whether this program starts its processes by forking. Asking does not settle that."""
    method = multiprocessing.get_start_method(allow_none=True)
    return (method or multiprocessing.get_all_start_methods()[0]) == "fork"


def _spawned(job: Job[Any], count: int, stack: ExitStack) -> list[Worker]:
    packed = Parcel(job).packed
    workers = _started(None, count, stack)
    for worker in workers:
        worker.send(packed)
        worker.send(range(0))  # An empty batch shows whether it can unpack the job.
    for worker in workers:
        worker.receive().result()
    return workers


def _started(inherited: Job[Any] | None, count: int, stack: ExitStack) -> list[Worker]:
    workers: list[Worker] = []
    threads = max(1, usable_cores() // count)
    with suppress(OSError):  # Make do with as many as the system allows.
        for _ in range(min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count):
            workers.append(Worker(inherited, threads))
            stack.callback(workers[-1].kill)
    return workers


def _shared_out(batches: Iterator[range], workers: list[Worker]) -> Iterator[Any]:
    """Each batch goes to whichever worker is free. An early answer waits for its turn."""
    idle, ahead = list(workers), _AHEAD_FOR_A_WORKER * len(workers)
    busy: dict[Worker, int] = {}
    answers: dict[int, Answer] = {}
    sent = given = 0
    while True:
        while idle and sent < given + ahead and (batch := next(batches, None)):
            worker = idle.pop()
            worker.send(batch)
            busy[worker], sent = sent, sent + 1
        if given in answers:
            yield answers.pop(given).result()
            given += 1
        elif busy:
            for worker in _ready(list(busy)):
                answers[busy.pop(worker)] = worker.receive()
                idle.append(worker)
        else:
            return


def _ready(workers: list[Worker]) -> list[Worker]:
    pipes = wait([worker.pipe for worker in workers], SECONDS_BETWEEN_LOOKS)
    return [worker for worker in workers if worker.pipe in pipes or not worker.is_alive()]


def _let_finish(workers: list[Worker]) -> None:
    """A worker that ends by itself closes its bots' files, which killing it would not."""
    for worker in workers:
        worker.send(None)
    deadline = time.monotonic() + _SECONDS_TO_FINISH
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
