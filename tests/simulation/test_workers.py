"""Sharing the matches out: the same result everywhere, and nothing left running."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import psutil
import pytest

from queens import Deal, QueensError
from queens.bots import RandomBot
from queens.bots._bot import bot_seed
from queens.simulation import BotError, _workers, records, simulate
from tests.helpers import MILLE

SHORT = MILLE.replace(max_rounds=2)
# Python warns of a fork beside other threads, and pytest-xdist has one.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


class Cheat:
    def __init__(self, seed):
        self.honest, self.cheats = RandomBot(seed), seed % 7 == 0

    def choose(self, view):
        return Deal() if self.cheats else self.honest.choose(view)


def test_the_result_is_the_same_however_the_work_is_shared():
    counts = []
    alone = simulate(SHORT, RandomBot, 30, seed=5, workers=1, progress=counts.append)
    assert counts == list(range(1, 31))
    assert alone == simulate(SHORT, RandomBot, 30, seed=5) == pickle.loads(pickle.dumps(alone))
    assert alone != simulate(SHORT, RandomBot, 30, seed=6, workers=1)
    with ThreadPoolExecutor(3) as threads:
        assert alone == simulate(SHORT, RandomBot, 30, seed=5, executor=threads)


def test_on_a_dask_cluster_of_worker_processes():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # Dask's HTTP endpoints would otherwise listen on every interface.
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        Client(cluster) as client,
    ):
        report = simulate(SHORT, RandomBot, 30, seed=5, executor=client.get_executor())
    assert report == simulate(SHORT, RandomBot, 30, seed=5, workers=1)


def test_only_so_many_batches_are_in_flight(monkeypatch):
    monkeypatch.setattr(_workers, "_AHEAD", 4)
    submitted, backlog = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, *job):
            submitted.append(None)
            return super().submit(*job)

    with Counting(1) as executor:
        simulate(
            SHORT,
            RandomBot,
            20,
            executor=executor,
            progress=lambda done: backlog.append(len(submitted) - done),
        )
    assert (len(submitted), max(backlog)) == (20, 3)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failing_bot_is_reported_with_the_seed_that_reproduces_it(workers):
    with pytest.raises(BotError, match=r"seat \d .* seed=\d+\. IllegalMoveError") as caught:
        simulate(SHORT, Cheat, 50, seed=3, workers=workers)
    assert caught.value.seed != 3
    with pytest.raises(BotError) as again:
        simulate(SHORT, Cheat, 1, seed=caught.value.seed, workers=1)
    assert str(again.value) == str(caught.value)


class Caching(Executor):
    """Like Dask, it may give the very same result to equal calls."""

    def __init__(self):
        self.results = {}

    def submit(self, job, batch):
        future = Future()
        future.set_result(self.results.setdefault(batch, job(batch)))
        return future


def test_an_executors_results_are_left_as_they_were():
    executor = Caching()
    reports = [simulate(SHORT, RandomBot, 4, executor=executor) for _ in range(3)]
    assert reports == [simulate(SHORT, RandomBot, 4, workers=1)] * 3


TYPED_AT_THE_PROMPT = """
import dataclasses, multiprocessing, attrs
from concurrent.futures import ProcessPoolExecutor
from queens import Rule, Variant
from queens.simulation import simulate
multiprocessing.set_start_method("spawn")

class Last:
    def choose(self, view):
        return view.legal_moves()[-1]

@attrs.frozen
class Gift(Rule):
    points: int = 7
    def score(self, end, side):
        return self.points * side

@dataclasses.dataclass(frozen=True)
class Tax(Rule):
    def score(self, end, side):
        return -1

job = Variant.mille().replace(max_rounds=1, rules=[Gift(), Tax()]), lambda seed: Last(), 3
with ProcessPoolExecutor(1) as pool:
    ways = [{"workers": 1}, {"workers": 2}, {"executor": pool}]
    reports = [simulate(*job, **way) for way in ways]
print(len(set(reports)))
"""


def test_bots_and_rules_from_the_prompt_reach_workers_that_are_not_forked():
    done = subprocess.run([sys.executable, "-c", TYPED_AT_THE_PROMPT], capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"1", b"")


def test_what_cannot_be_sent_is_named_and_need_not_be_sent_to_a_fork(monkeypatch):
    lock = threading.Lock()

    def locked(seed):
        with lock:
            return RandomBot(seed)

    monkeypatch.setattr(_workers, "_forks", lambda: True)
    assert simulate(SHORT, locked, 2, workers=2).matches == 2
    monkeypatch.setattr(_workers, "_forks", lambda: False)
    with pytest.raises(QueensError, match=r"_thread\.lock.*workers=1"):
        simulate(SHORT, locked, 2, workers=2)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(QueensError, match="A worker process died") as caught:
        simulate(SHORT, lambda seed: os._exit(3), 4, workers=2)
    assert isinstance(caught.value, BrokenProcessPool)


def test_a_failure_does_not_wait_for_matches_that_never_end():
    def bot(seed):
        if seed not in (bot_seed(0, 0), bot_seed(0, 1)):
            threading.Event().wait()
        raise KeyError("broken")

    before = multiprocessing.active_children()
    with pytest.raises(BotError, match="broken"):
        simulate(SHORT, bot, 50, workers=2)
    assert multiprocessing.active_children() == before


def test_dropping_the_records_stops_the_workers():
    before = multiprocessing.active_children()
    endless = records(SHORT, RandomBot, 10**9, workers=2)
    next(endless)
    assert len(multiprocessing.active_children()) == len(before) + 2
    del endless
    assert multiprocessing.active_children() == before


ENDLESS = """
import multiprocessing, sys
from queens import Variant, bots, simulation
multiprocessing.set_start_method(sys.argv[1])
variant = Variant.mille().replace(max_rounds=1)
simulation.simulate(variant, bots.RandomBot, 10**9, workers=2, progress=lambda n: print(flush=True))
"""


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
def test_workers_end_with_their_parent(method, ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    code = f"import signal; signal.signal(2, signal.default_int_handler){ENDLESS}"
    with subprocess.Popen([sys.executable, "-c", code, method], **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.send_signal(ending)
        patience = time.monotonic() + 60
        while (left := [*filter(is_running, children)]) and time.monotonic() < patience:
            time.sleep(0.05)
        for child in left:
            child.kill()
        parent.kill()
    assert (len(children) >= 2, left) == (True, [])


LEAVES_RECORDS_UNREAD = """
import multiprocessing, sys, threading
from queens import Variant, bots, simulation
from queens.bots._bot import bot_seed
multiprocessing.set_start_method(sys.argv[1])

def bot(seed):
    if seed not in (bot_seed(0, 0), bot_seed(0, 1)):
        threading.Event().wait()
    return bots.RandomBot(seed)

unread = simulation.records(Variant.mille().replace(max_rounds=1), bot, 50, workers=2)
print(next(unread).seed)
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_program_may_end_with_records_unread(method):
    command = [sys.executable, "-c", LEAVES_RECORDS_UNREAD, method]
    done = subprocess.run(command, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, b"0", b"")


def test_a_daemon_is_told_what_to_do(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with pytest.raises(QueensError, match="workers=1"):
        simulate(SHORT, RandomBot, 2)
