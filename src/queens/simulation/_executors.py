"""Doing a job on many batches, on the caller's executor."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from queens.simulation._parcel import Job, Parcel
from queens.simulation._process import death

T = TypeVar("T")

_AHEAD = 256  # batches


def on_executor(
    job: Job[T], batches: Iterable[range], executor: Executor
) -> Generator[T, None, None]:
    """As `executor.map`, which would submit every batch at once. The executor is left open."""
    parcel = Parcel(job)
    waiting: deque[Future[T]] = deque()
    try:
        for batch in batches:
            waiting.append(executor.submit(parcel, batch))
            if len(waiting) == _AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool as error:
        raise death() from error
    finally:
        for future in waiting:
            future.cancel()
