"""Running a job on many batches in parallel: in worker processes, or on the caller's executor.

A job is a function of a batch, which is a range of match numbers. After the two entry points come
the parent's side of the workers, the worker's own side, and the pickling of jobs.
"""

from __future__ import annotations

import io
import math
import multiprocessing
import operator
import os
import pickle
import signal
import sys
import threading
import time
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property, lru_cache, partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeAlias, TypeVar

import cloudpickle

from queens._model.errors import QueensError

T = TypeVar("T")
Job: TypeAlias = Callable[[range], T]

# How many batches may be sent out ahead of the one whose result is due next.
_MAX_PENDING_PER_WORKER = 4
_MAX_PENDING_ON_EXECUTOR = 256
_MAX_WORKERS_ON_WINDOWS = 61  # Windows cannot wait on more pipes at once.
_POLL_SECONDS = 0.2
_SHUTDOWN_SECONDS = 5
_WORKER_DIED = (
    "A worker process died. It may have been killed or run out of memory, or a bot may "
    "have crashed it. With workers=1 the matches are played in this process."
)

# These libraries keep thread pools. A fork copies the pool but not its threads, and then hangs.
_FORK_UNSAFE_MODULES = {
    *("torch", "jax", "tensorflow", "onnxruntime", "mlx"),
    *("sklearn", "xgboost", "lightgbm", "faiss", "numba", "polars"),
}

_CGROUP = Path("/sys/fs/cgroup")
# Where each version of Linux's control groups keeps the CPU quota and its period.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])

_spawn_lock = threading.Lock()


def map_in_processes(job: Job[T], batches: Iterator[range], count: int) -> Generator[T, None, None]:
    """Yield each batch's result, in order, from up to `count` worker processes.

    However the generator ends, no worker is left running.
    """
    with ExitStack() as cleanup:
        workers = _workers_for(job, count, cleanup)
        _pass_on_ctrl_z(cleanup)
        yield from _distribute(batches, workers) if workers else map(job, batches)
        _shut_down(workers)


def map_on_executor(
    job: Job[T], batches: Iterable[range], executor: Executor
) -> Generator[T, None, None]:
    """Like `executor.map`, but without submitting every batch at once. The executor stays open."""
    is_dask = type(executor).__module__.startswith("distributed.")
    pending: deque[Future[T]] = deque()
    with _on_the_scheduler(executor, job) if is_dask else nullcontext(_PicklableJob(job)) as shared:
        try:
            for batch in batches:
                pending.append(executor.submit(operator.call, shared, batch))
                if len(pending) == _MAX_PENDING_ON_EXECUTOR:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenProcessPool as error:
            raise WorkerError(_WORKER_DIED) from error
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def _on_the_scheduler(executor: Executor, job: Job[T]) -> Iterator[Job[T]]:
    """Keep the job on Dask's scheduler, so that a large bot is not sent with every batch.

    Its name is unique. Dask would otherwise let equal runs share, and cancel, their tasks.
    """
    name = f"queens-{uuid.uuid4()}"
    executor.submit(_on_variable, name, "set", pickle.dumps(_PicklableJob(job))).result()
    try:
        yield partial(_run_from_scheduler, name)
    finally:
        with suppress(Exception):  # The cluster may have been closed first.
            executor.submit(_on_variable, name, "delete").result(_SHUTDOWN_SECONDS)


def _on_variable(name: str, method: str, *arguments: object) -> Any:
    """Use a Dask variable. This runs in a task, as an executor does not give out its client."""
    from distributed import Variable

    return getattr(Variable(name), method)(*arguments)  # type: ignore[no-untyped-call]


@lru_cache(maxsize=4)
def _fetched_job(name: str) -> Any:
    return pickle.loads(_on_variable(name, "get", "60s"))


def _run_from_scheduler(name: str, batch: range) -> Any:
    return _fetched_job(name)(batch)


def usable_cores() -> int:
    """How many cores this process may use: `PYTHON_CPU_COUNT`, or up to a container's quota."""
    if (given := os.environ.get("PYTHON_CPU_COUNT", "")).isdecimal() and int(given):
        return int(given)
    if not hasattr(os, "sched_getaffinity"):
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # If there is no quota, the file says "max" or -1.
            quota, period = (int(n) for name in names for n in (_CGROUP / name).read_text().split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores


# The parent's side


class WorkerError(QueensError, BrokenProcessPool):
    """A worker process died."""


def _workers_for(job: Job[Any], count: int, cleanup: ExitStack) -> list[_Worker]:
    """Start workers that have the job. The list is empty if this process can start no others."""
    if multiprocessing.current_process().daemon:
        return []
    if not _start_method_is_fork() or _FORK_UNSAFE_MODULES & sys.modules.keys():
        try:
            return _spawn_workers(job, count, cleanup)
        except JobPicklingError:
            if not _start_method_is_fork():
                raise
            cleanup.close()  # A fork is risky here, but it needs no pickling.
    return _start_workers(job, count, cleanup)


def _start_method_is_fork() -> bool:
    """Whether this program starts processes by forking. This check leaves the method unset."""
    method = multiprocessing.get_start_method(allow_none=True)
    return (method or multiprocessing.get_all_start_methods()[0]) == "fork"


def _spawn_workers(job: Job[Any], count: int, cleanup: ExitStack) -> list[_Worker]:
    """Start fresh Python processes, and send them the job."""
    pickled_job = _PicklableJob(job).pickled
    workers = _start_workers(None, count, cleanup)
    for worker in workers:
        worker.send(pickled_job)
        worker.send(range(0))  # An empty batch shows whether the worker can unpickle the job.
    for worker in workers:
        _result(worker.receive())
    return workers


def _start_workers(inherited_job: Job[Any] | None, count: int, cleanup: ExitStack) -> list[_Worker]:
    workers: list[_Worker] = []
    threads = max(1, usable_cores() // count)
    if sys.platform == "win32":
        count = min(count, _MAX_WORKERS_ON_WINDOWS)
    with suppress(OSError):  # Use as many as the system allows.
        for _ in range(count):
            workers.append(_Worker(inherited_job, threads))
            cleanup.callback(workers[-1].kill)
    return workers


def _pass_on_ctrl_z(cleanup: ExitStack) -> None:
    """A terminal suspends only its foreground process group, and each worker has its own."""

    def set_handler(handler: Any) -> None:
        with suppress(ValueError):  # Only the main thread may.
            signal.signal(signal.SIGTSTP, handler)

    def suspend(*_: object) -> None:
        workers = [child.pid for child in multiprocessing.active_children() if child.pid]
        _signal_groups(workers, "SIGSTOP")
        set_handler(signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)  # This returns when the program is resumed.
        set_handler(suspend)
        _signal_groups(workers, "SIGCONT")

    if sys.platform != "win32" and signal.getsignal(signal.SIGTSTP) is signal.SIG_DFL:
        set_handler(suspend)
        cleanup.callback(set_handler, signal.SIG_DFL)


def _distribute(batches: Iterator[range], workers: list[_Worker]) -> Iterator[Any]:
    """Give each batch to whichever worker is idle, and yield the results in the batches' order."""
    idle, max_pending = list(workers), _MAX_PENDING_PER_WORKER * len(workers)
    busy: dict[_Worker, int] = {}  # with the number of its batch
    replies: dict[int, object] = {}  # by the number of the batch
    sent = yielded = 0
    while True:
        while idle and sent < yielded + max_pending and (batch := next(batches, None)):
            worker = idle.pop()
            worker.send(batch)
            busy[worker] = sent
            sent += 1
        if yielded in replies:
            yield _result(replies.pop(yielded))
            yielded += 1
        elif busy:
            pipes = wait([worker.pipe for worker in busy], _POLL_SECONDS)
            for worker in [one for one in busy if one.pipe in pipes or not one.process.is_alive()]:
                replies[busy.pop(worker)] = worker.receive()
                idle.append(worker)
        else:
            return


def _result(reply: object) -> object:
    if isinstance(reply, BaseException):
        raise reply
    return reply


def _shut_down(workers: list[_Worker]) -> None:
    """Ask the workers to exit, so that they close their bots' files. A killed worker would not."""
    for worker in workers:
        worker.send(None)
    deadline = time.monotonic() + _SHUTDOWN_SECONDS
    for worker in workers:
        worker.process.join(max(0, deadline - time.monotonic()))


class _Worker:
    """The parent's handle on one worker process.

    The process is forked if it is given a job to inherit. Otherwise it is a fresh Python.
    """

    def __init__(self, inherited_job: Job[Any] | None, threads: int) -> None:
        self._parent_pid = os.getpid()
        self.pipe, child_pipe = multiprocessing.Pipe()
        context: Any = multiprocessing.get_context("fork" if inherited_job else "spawn")
        self.process = context.Process(
            target=_worker_main,
            args=(child_pipe, inherited_job, self._parent_pid, threads),
            daemon=True,
        )
        with child_pipe, nullcontext() if inherited_job else _without_spawn_side_effects():
            self.process.start()

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # If the worker has died, `receive` will report it.
            self.pipe.send(message)

    def receive(self) -> object:
        """A batch's result, or the error that it raised."""
        with suppress(EOFError, OSError):
            # An open pipe does not show that the worker lives, as a bot's subprocess may hold it.
            while self.process.is_alive() and not self.pipe.poll(_POLL_SECONDS):
                pass
            if self.pipe.poll():
                return self.pipe.recv()
        raise WorkerError(_WORKER_DIED)

    def kill(self) -> None:
        if os.getpid() == self._parent_pid:  # A forked copy of the parent must not kill it.
            self.process.kill()
            _signal_groups([self.process.pid], "SIGKILL")
            self.process.join()
        self.pipe.close()


@contextmanager
def _without_spawn_side_effects() -> Iterator[None]:
    """Keep spawning from running the user's script again, or fixing the program's start method."""
    with _spawn_lock:
        main = sys.modules["__main__"]
        method = multiprocessing.get_start_method(allow_none=True)
        main_without_file = ModuleType("__main__")
        vars(main_without_file).update(vars(main), __file__=None, __spec__=None)
        sys.modules["__main__"] = main_without_file
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            multiprocessing.set_start_method(method, force=True)


def _signal_groups(worker_pids: list[int], name: str) -> None:
    """Signal some workers, and any processes that their bots have started."""
    if sys.platform != "win32":
        for pid in worker_pids:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.Signals[name])


# The worker's side


def _worker_main(pipe: Connection, job: Job[Any] | None, parent_pid: int, threads: int) -> None:
    """Reply to each batch that comes through the pipe, until None comes.

    A forked worker already has the job. A spawned worker receives it as its first message.
    """
    _tie_to_parent(parent_pid)
    _limit_threads(threads)
    multiprocessing.current_process().daemon = False  # A bot may start processes of its own.
    try:
        job = job or pipe.recv()
        for batch in iter(pipe.recv, None):
            pipe.send_bytes(cloudpickle.dumps(_run_batch(job, batch)))
    except (EOFError, ConnectionError):
        _exit_worker()


def _run_batch(job: Job[T], batch: range) -> T | BaseException:
    try:
        return job(batch)
    except BaseException as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")  # Pickling drops a traceback.
        return error
    finally:
        with suppress(AttributeError, OSError, ValueError):  # stdout may be missing or closed.
            sys.stdout.flush()  # Otherwise a bot's output is lost when the worker is killed.


def _limit_threads(threads: int) -> None:
    """Keep the libraries that a worker loads from each using every core."""
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # After a fork, it would wait for threads that no longer exist.


def _tie_to_parent(parent_pid: int) -> None:
    """Make sure that the parent can stop this worker, and that the worker does not outlive it."""
    if sys.platform != "win32":
        os.setpgid(0, 0)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Or `stty tostop` stops a bot that prints.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C, and stops workers.
    # At exit, Python stops its workers with SIGTERM, so an inherited handler must be removed.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_when_parent_dies, args=(parent_pid,), daemon=True).start()


def _exit_when_parent_dies(parent_pid: int) -> None:
    """Watch the parent, which cannot stop its workers if it is killed."""
    if os.name == "nt" and (parent := multiprocessing.parent_process()):
        parent.join()  # On Windows, `getppid` does not change when the parent dies.
    else:
        while os.getppid() == parent_pid:
            time.sleep(_POLL_SECONDS)
    _exit_worker()


def _exit_worker() -> None:
    _signal_groups([os.getpid()], "SIGKILL")
    os._exit(1)


# Pickling a job, for a process that does not share this one's memory


class JobPicklingError(QueensError):
    """A job cannot be pickled in the parent, or cannot be unpickled in a worker."""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    # On Python 3.11 a `cached_property` holds a lock, so it is made again from its function.
    dispatch_table = cloudpickle.Pickler.dispatch_table.new_child(
        {cached_property: lambda one: (cached_property, (one.func,), {"attrname": one.attrname})}
    )

    def reducer_override(self, one: Any) -> Any:
        if type(one).__name__ == "TypeAliasType" and one.__module__ == "__main__":
            make: Any = type(one)
            return partial(make, type_params=one.__type_params__), (one.__name__, one.__value__)
        if sys.version_info >= (3, 14) and isinstance(one, FunctionType):
            import annotationlib

            try:
                annotationlib.get_annotations(one)
            except NameError:  # cloudpickle reads them, and a name may be under TYPE_CHECKING.
                as_text = annotationlib.Format.STRING
                one.__annotations__ = annotationlib.get_annotations(one, format=as_text)
        return super().reducer_override(one)


class _PicklableJob:
    """A job that any pickler can send, even if its classes were defined in a notebook."""

    def __init__(self, job: Job[Any]) -> None:
        self._job = job

    def __call__(self, batch: range) -> Any:
        return self._job(batch)

    @cached_property
    def pickled(self) -> Job[Any]:
        """An equivalent job that holds this one as bytes, and unpickles it when called."""
        try:
            file = io.BytesIO()
            _Pickler(file).dump(self._job)
            return partial(_run_pickled, file.getvalue(), None)
        except Exception as error:
            # cloudpickle fails if a script's class uses a lock or an open file. Plain pickle sends
            # only the name of the class, by which a worker may still find it.
            with suppress(Exception):
                return partial(_run_pickled, pickle.dumps(self._job), str(error))
            raise _pickling_error(error) from None

    def __reduce__(self) -> tuple[object, ...]:
        return partial, (self.pickled,)


def _run_pickled(pickled_job: bytes, cloudpickle_error: str | None, batch: range) -> Any:
    try:
        job = _cached_unpickle(pickled_job)
    except Exception as error:
        raise _pickling_error(cloudpickle_error or error) from error
    return job(batch)


_cached_unpickle = lru_cache(maxsize=1)(pickle.loads)


def _pickling_error(cause: object) -> JobPicklingError:
    return JobPicklingError(
        f"The bots, rules or measures cannot be sent to other processes: {cause}. Move any "
        "lock, open file or functools.cache function that they use to a module that can be "
        "imported, or create it inside the bot. Or pass workers=1."
    )
