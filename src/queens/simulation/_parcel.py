"""Sending a job to a process that does not share this one's memory."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any, TypeAlias, TypeVar

import cloudpickle

from queens._model.errors import QueensError

T = TypeVar("T")
Job: TypeAlias = Callable[[range], T]

_UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError)


class Parcel:
    """A job that any pickler can send, even if its classes were defined in a notebook."""

    def __init__(self, job: Job[Any]) -> None:
        self._job = job

    def __call__(self, batch: range) -> Any:
        return self._job(batch)

    @cached_property
    def packed(self) -> "partial[Any]":
        return partial(_run_packed, _pickled(self._job))

    def __reduce__(self) -> tuple[object, ...]:
        return partial, (self.packed,)


def _pickled(job: Job[Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps(job))
    except _UNPICKLABLE as error:
        # A script's class may use a lock or an open file. A worker may yet find it by its name.
        with suppress(*_UNPICKLABLE):
            return pickle.dumps(job)
        raise QueensError(
            f"The bots or the rules cannot be sent to other processes: {error}. Make what they "
            "need inside the bot, or pass workers=1."
        ) from None


def _run_packed(job: bytes, batch: range) -> Any:
    return _unpacked(job)(batch)


_unpacked = lru_cache(maxsize=1)(pickle.loads)
