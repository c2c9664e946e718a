"""One worker process, as its parent sees it."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from queens._model.errors import QueensError
from queens.simulation._parcel import Job
from queens.simulation._serving import SECONDS_BETWEEN_LOOKS, Answer, kill_group, serve

_spawning = threading.Lock()


class WorkerError(QueensError, BrokenProcessPool):
    """A worker process died."""


def death() -> WorkerError:
    return WorkerError(
        "A worker process died. It may have been killed or run out of memory, or a bot may "
        "have crashed it. With workers=1 the matches are played in this process."
    )


class Worker:
    """It is forked if it is given a job to inherit, and is otherwise a fresh Python."""

    def __init__(self, inherited: Job[Any] | None, threads: int) -> None:
        self._parent = os.getpid()
        self.pipe, far_end = multiprocessing.Pipe()
        context: Any = multiprocessing.get_context("fork" if inherited else "spawn")
        self._process = context.Process(
            target=serve, args=(far_end, inherited, self._parent, threads), daemon=True
        )
        with far_end:
            if inherited:
                self._process.start()
            else:
                with _program_left_alone():
                    self._process.start()

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # If it has died, `receive` will say so.
            self.pipe.send(message)

    def is_alive(self) -> bool:
        """Its pipe is no sure sign, as a bot's own processes may hold that open."""
        return bool(self._process.is_alive())

    def receive(self) -> Answer:
        with suppress(EOFError, OSError):
            while self.is_alive() and not self.pipe.poll(SECONDS_BETWEEN_LOOKS):
                pass
            if self.pipe.poll():
                answer: Answer = self.pipe.recv()
                return answer
        raise death()

    def join(self, seconds: float) -> None:
        self._process.join(seconds)

    def kill(self) -> None:
        if os.getpid() == self._parent:  # A forked copy of the parent has no say.
            self._process.kill()
            kill_group(self._process.pid)
            self._process.join()
        self.pipe.close()


@contextmanager
def _program_left_alone() -> Iterator[None]:
    """Spawning would run the program's script again, and settle its start method for good."""
    with _spawning:
        main, method = sys.modules["__main__"], multiprocessing.get_start_method(allow_none=True)
        nameless = ModuleType("__main__")
        vars(nameless).update(vars(main), __file__=None, __spec__=None)
        sys.modules["__main__"] = nameless
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            multiprocessing.set_start_method(method, force=True)
