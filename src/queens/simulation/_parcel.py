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


class UnsendableError(QueensError):
    """A job cannot be packed here, or unpacked there."""


class Parcel:
    """A job that any pickler can send, even if its classes were defined in a notebook."""

    def __init__(self, job: Job[Any]) -> None:
        self._job = job

    def __call__(self, batch: range) -> Any:
        return self._job(batch)

    @cached_property
    def packed(self) -> "partial[Any]":
        try:
            return partial(_run_packed, cloudpickle.dumps(self._job), None)
        except Exception as error:
            # A script's class may use a lock or an open file. A worker may yet find it by its name.
            with suppress(Exception):
                return partial(_run_packed, pickle.dumps(self._job), str(error))
            raise _unsendable(error) from None

    def __reduce__(self) -> tuple[object, ...]:
        return partial, (self.packed,)


def _run_packed(job: bytes, first_obstacle: str | None, batch: range) -> Any:
    try:
        unpacked = _unpacked(job)
    except Exception as error:
        raise _unsendable(first_obstacle or error) from error
    return unpacked(batch)


_unpacked = lru_cache(maxsize=1)(pickle.loads)


def _unsendable(obstacle: object) -> UnsendableError:
    return UnsendableError(
        f"The bots, rules or measures cannot be sent to other processes: {obstacle}. Move any "
        "lock, open file or functools.cache function that they use to a module that can be "
        "imported, or make it inside the bot. Or pass workers=1."
    )
