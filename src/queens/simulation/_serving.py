"""What a worker process does: it answers each batch that it is sent."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import cloudpickle

from queens.simulation._parcel import Job

SECONDS_BETWEEN_LOOKS = 0.2


class WorkerTraceback(Exception):  # noqa: N818
    """Where an error was raised. A traceback crosses between processes only as text."""


class Answer(NamedTuple):
    value: Any = None
    error: BaseException | None = None
    trace: str = ""

    def result(self) -> Any:
        if self.error is not None:
            raise self.error from WorkerTraceback(f"\n{self.trace}")
        return self.value


def serve(pipe: Connection, job: Job[Any] | None, parent: int, threads: int) -> None:
    """A forked worker has the job already. Any other is sent it first. None ends the work."""
    _depend_on(parent)
    _limit_threads(threads)
    multiprocessing.current_process().daemon = False  # A bot may start processes of its own.
    try:
        job = job or pipe.recv()
        for batch in iter(pipe.recv, None):
            pipe.send_bytes(cloudpickle.dumps(_answer(job, batch)))
    except (EOFError, ConnectionError):
        _end()


def kill_group(leader: int) -> None:
    """Kill a worker, and any processes that its bots have started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _answer(job: Job[Any], batch: range) -> Answer:
    try:
        return Answer(job(batch))
    except BaseException as error:
        return Answer(error=error, trace=traceback.format_exc())
    finally:
        with suppress(AttributeError, OSError, ValueError):  # It may be missing or closed.
            sys.stdout.flush()  # Or what a bot has printed is lost when the worker is killed.


def _limit_threads(threads: int) -> None:
    """Otherwise each library that a worker loads would use every core."""
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # It came through a fork, so it would wait for threads now gone.


def _depend_on(parent: int) -> None:
    if sys.platform != "win32":
        os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends us.
    # Python ends its workers with SIGTERM at exit, so an inherited handler must go.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each keeps watch."""
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()  # There, an orphan keeps its parent's id.
    else:
        while os.getppid() == parent:
            time.sleep(SECONDS_BETWEEN_LOOKS)
    _end()


def _end() -> None:
    kill_group(os.getpid())
    os._exit(1)
