"""Sharing the matches out: the same result everywhere, and nothing left running."""

import errno
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from types import ModuleType

import attrs
import psutil
import pytest

from queens import Deal, QueensError, Rule
from queens.bots import RandomBot
from queens.bots._bot import bot_seed
from queens.simulation import BotError, _workers, records, simulate
from tests.helpers import MILLE

SHORT = MILLE.replace(max_rounds=2)
# Python warns of a fork beside other threads, and pytest-xdist has one.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


@pytest.fixture
def forking(monkeypatch):
    monkeypatch.setattr(_workers, "_start_method_is_fork", lambda: True)


class Cheat:
    def __init__(self, seed):
        self.honest, self.cheats = RandomBot(seed), seed % 7 == 0

    def choose(self, view):
        return Deal() if self.cheats else self.honest.choose(view)


def test_the_result_is_the_same_however_the_work_is_shared():
    counts = []
    alone = simulate(SHORT, RandomBot, 12, seed=5, workers=1, progress=counts.append)
    assert counts == list(range(1, 13))
    assert alone == simulate(SHORT, RandomBot, 12, seed=5) == pickle.loads(pickle.dumps(alone))
    assert alone != simulate(SHORT, RandomBot, 12, seed=6, workers=1)
    with ThreadPoolExecutor(3) as threads:
        assert alone == simulate(SHORT, RandomBot, 12, seed=5, executor=threads)


def test_on_a_dask_cluster_of_worker_processes():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # Dask's HTTP endpoints would otherwise listen on every interface.
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        Client(cluster) as client,
    ):
        check_only_the_executors_workers_are_used(client)
        check_a_model_is_not_sent_with_every_batch(client)
        check_ending_one_run_leaves_an_equal_run_alone(client)


def check_a_model_is_not_sent_with_every_batch(dask):
    model, tasks = bytes(100_000), dask.cluster.scheduler.tasks
    run = records(SHORT, lambda seed: model and RandomBot(seed), 12, executor=dask.get_executor())
    first = next(run)
    sent = sum(len(pickle.dumps(task.run_spec)) for task in [*tasks.values()])
    assert sent < 2 * len(model)
    assert [first, *run] == list(records(SHORT, RandomBot, 12, workers=1))


def check_only_the_executors_workers_are_used(dask):
    from distributed import get_task_stream

    for allowed in dask.scheduler_info()["workers"]:
        with get_task_stream(dask) as stream:
            simulate(SHORT, RandomBot, 6, executor=dask.get_executor(workers=[allowed]))
        assert {task["worker"] for task in stream.data} == {allowed}


def check_ending_one_run_leaves_an_equal_run_alone(dask):
    first, second = (records(SHORT, RandomBot, 30, executor=dask.get_executor()) for _ in range(2))
    assert next(first) == next(second)
    first.close()
    assert len(list(second)) == 29


def test_only_so_many_batches_are_in_flight(monkeypatch):
    monkeypatch.setattr(_workers, "_MAX_PENDING_ON_EXECUTOR", 4)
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
    assert "in _next_move" in "".join(traceback.format_exception(caught.value))
    with pytest.raises(BotError) as again:
        simulate(SHORT, Cheat, 1, seed=caught.value.seed, workers=1)
    assert str(again.value) == str(caught.value)


@attrs.frozen
class LeavesAtTheDeal(Rule):
    def round_options(self, start):
        sys.exit(0)


@pytest.mark.parametrize("workers", [1, 2])
def test_sys_exit_is_an_error(workers, forking):
    with pytest.raises(BotError, match=r"called sys\.exit\(\) .* seed=3"):
        simulate(SHORT, lambda seed: sys.exit(), 2, seed=3, workers=workers)
    with pytest.raises(BotError, match=r"a rule called sys\.exit\(0\)"):
        simulate(SHORT.replace(rules=[LeavesAtTheDeal()]), RandomBot, 2, workers=workers)
    with pytest.raises(QueensError, match=r"measure 'a'.* SystemExit"):
        simulate(SHORT, RandomBot, 2, workers=workers, measures={"a": lambda game: sys.exit()})


def test_a_slow_match_keeps_its_place_while_a_few_later_ones_are_played(forking):
    begun = multiprocessing.get_context("fork").Semaphore(0)

    def bot(seed):
        if seed == bot_seed(0, 0):
            assert all(begun.acquire(timeout=60) for _ in range(7 * 2))
            assert not begun.acquire(timeout=0.2)
        elif seed != bot_seed(0, 1):
            begun.release()
        return RandomBot(seed)

    found = list(records(SHORT, bot, 10, workers=2))
    assert found == list(records(SHORT, RandomBot, 10, workers=1))


class Caching(Executor):
    """Like Dask, it may give the very same result to equal calls."""

    def __init__(self):
        self.results = {}

    def submit(self, function, *arguments):
        future = Future()
        future.set_result(self.results.setdefault(arguments[-1], function(*arguments)))
        return future


def test_an_executors_results_are_left_as_they_were():
    executor = Caching()
    reports = [simulate(SHORT, RandomBot, 4, executor=executor) for _ in range(3)]
    assert reports == [simulate(SHORT, RandomBot, 4, workers=1)] * 3


TYPED_AT_THE_PROMPT = """
import dataclasses, functools, multiprocessing, attrs
from concurrent.futures import ProcessPoolExecutor
from queens import Rule, Variant
from queens.simulation import simulate
multiprocessing.set_start_method("spawn")

class Last:
    @functools.cached_property
    def index(self):
        return -1
    def choose(self, view):
        return view.legal_moves()[self.index]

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


POOLED_LIBRARY = """
import os
from concurrent.futures import ThreadPoolExecutor
from queens.bots import RandomBot
pool, limits = ThreadPoolExecutor(1), []
set_num_threads = limits.append

def bot(seed):
    return pool.submit(RandomBot, seed).result(timeout=20)

def threads(game):
    return int(os.environ["OMP_NUM_THREADS"])
"""
UNGUARDED_SCRIPT = """
import functools, multiprocessing, sys, torch
from queens import Variant, bots, simulation
print("begun")
multiprocessing.get_all_start_methods = lambda: ["fork"]
variant = Variant.mille().replace(max_rounds=1)

torch.bot(0)
report = simulation.simulate(variant, torch.bot, 2, workers=2, measures={"threads": torch.threads})
print(report.measures["threads"].value, multiprocessing.get_start_method(allow_none=True))

@functools.cache
def limit(game):
    return torch.limits[-1]

report = simulation.simulate(variant, bots.RandomBot, 2, workers=2, measures={"limit": limit})
print(report.measures["limit"].value, "loky" in sys.modules, sys.modules["__main__"].limit is limit)
"""


def test_workers_are_not_forked_beside_a_pool_of_threads_unless_they_must_be(tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    (tmp_path / "torch.py").write_text(POOLED_LIBRARY)
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    out = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True)
    share = max(1, _workers.usable_cores() // 2)
    assert out.splitlines() == ["begun", f"{share}.0 None", "1.0 False True"]


def test_forked_workers_see_what_the_program_has_changed_in_a_module(forking, monkeypatch):
    monkeypatch.setattr(RandomBot, "choose", lambda self, view: view.legal_moves()[0])
    done = threading.Event()
    threading.Thread(target=done.wait, daemon=True).start()  # A notebook has threads too.
    alone, shared = (simulate(SHORT, RandomBot, 2, workers=count) for count in (1, 2))
    done.set()
    assert alone == shared


def test_what_cannot_be_sent_is_named_and_need_not_be_sent_to_a_fork(forking, monkeypatch):
    lock = threading.Lock()

    def locked(seed):
        with lock:
            return RandomBot(seed)

    monkeypatch.setitem(sys.modules, "jax", None)
    assert simulate(SHORT, locked, 2, workers=2).matches == 2
    monkeypatch.setattr(_workers, "_start_method_is_fork", lambda: False)
    with pytest.raises(QueensError, match=r"_thread\.lock.*workers=1"):
        simulate(SHORT, locked, 2, workers=2)


@pytest.mark.parametrize(
    ("helper", "obstacle"),
    [
        ("import functools\n@functools.cache\ndef helper(): pass", "'helper'"),
        ("import threading\nhelper = threading.Lock()", "_thread.lock"),
    ],
)
def test_a_script_is_told_what_to_move_if_workers_are_not_forked(helper, obstacle, monkeypatch):
    monkeypatch.setattr(_workers, "_start_method_is_fork", lambda: False)
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    exec(f"{helper}\ndef bot(seed): return helper", vars(script))
    with pytest.raises(QueensError, match=rf"{obstacle}.* Move any .* to a module"):
        simulate(SHORT, script.bot, 2, workers=2)


def test_a_worker_that_dies_is_reported(forking):
    with pytest.raises(QueensError, match="A worker process died") as caught:
        simulate(SHORT, lambda seed: os._exit(3), 4, workers=2)
    assert isinstance(caught.value, BrokenProcessPool)


def test_a_bots_own_processes_hide_no_death_and_end_with_it(forking, tmp_path):
    def bot(seed):
        helper = multiprocessing.get_context("fork").Process(target=time.sleep, args=[600])
        helper.start()
        (tmp_path / str(helper.pid)).touch()
        os._exit(3)

    with pytest.raises(BrokenProcessPool):
        simulate(SHORT, bot, 1, workers=2)
    [helper] = tmp_path.iterdir()
    with suppress(psutil.NoSuchProcess):
        assert survivors([psutil.Process(int(helper.name))]) == []


def test_no_more_workers_start_than_there_are_matches(forking):
    before = len(multiprocessing.active_children())
    for _ in records(SHORT, RandomBot, 1, workers=3):
        assert len(multiprocessing.active_children()) == before + 1


def test_workers_that_have_done_their_work_end_in_their_own_time(forking, tmp_path):
    def bot(seed):
        writer = threading.Timer(0.2, (tmp_path / "log").touch)
        writer.daemon = False
        writer.start()
        return RandomBot(seed)

    simulate(SHORT, bot, 1, workers=2)
    assert (tmp_path / "log").exists()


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


def survivors(processes):
    patience = time.monotonic() + 60
    while (left := [*filter(is_running, processes)]) and time.monotonic() < patience:
        time.sleep(0.05)
    for process in left:
        process.kill()
    return left


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["killed", "interrupted"])
def test_workers_end_with_their_parent(method, ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    code = f"import signal; signal.signal(2, signal.default_int_handler){ENDLESS}"
    with subprocess.Popen([sys.executable, "-c", code, method], **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.send_signal(ending)
        left = survivors(children)
        parent.kill()
    assert (len(children) >= 2, left) == (True, [])


def all_reach(processes, *, stopped):
    patience = time.monotonic() + 30
    while time.monotonic() < patience:
        if all((one.status() == psutil.STATUS_STOPPED) == stopped for one in processes):
            return True
        time.sleep(0.01)
    return False


def test_ctrl_z_suspends_the_workers_and_they_resume_with_their_parent():
    command = [sys.executable, "-c", ENDLESS, "fork"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, process_group=0) as parent:
        try:
            parent.stdout.readline()
            family = [psutil.Process(parent.pid), *psutil.Process(parent.pid).children()]
            assert len(family) == 3
            for _ in range(2):
                os.killpg(parent.pid, signal.SIGTSTP)
                assert all_reach(family, stopped=True)
                os.killpg(parent.pid, signal.SIGCONT)
                assert all_reach(family, stopped=False)
        finally:
            parent.kill()
    assert survivors(family) == []


def test_the_programs_own_handler_of_ctrl_z_is_left_alone():
    for handler in (print, signal.SIG_DFL):
        signal.signal(signal.SIGTSTP, handler)
        simulate(SHORT, RandomBot, 2, workers=2)
        assert signal.getsignal(signal.SIGTSTP) is handler


PRINTS_UNDER_TOSTOP = """
import fcntl, termios
from queens import Variant, bots, simulation
fcntl.ioctl(1, termios.TIOCSCTTY, 0)
modes = termios.tcgetattr(1)
modes[3] |= termios.TOSTOP
termios.tcsetattr(1, termios.TCSANOW, modes)
variant = Variant.mille().replace(max_rounds=1)
simulation.simulate(variant, lambda seed: print("bot") or bots.RandomBot(seed), 2, workers=2)
"""


def test_a_bot_may_print_to_a_terminal_that_stops_background_jobs():
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(terminal, "wb") as stdout:
        command = [sys.executable, "-c", PRINTS_UNDER_TOSTOP]
        subprocess.run(command, stdout=stdout, start_new_session=True, timeout=60, check=True)
        assert shown.read(100).count(b"bot") == 4


LEAVES_RECORDS_UNREAD = """
import multiprocessing, signal, sys, threading
sys.modules["psutil"] = None
from queens import Variant, bots, simulation
from queens.bots._bot import bot_seed
multiprocessing.set_start_method(sys.argv[1])
signal.signal(signal.SIGTERM, signal.SIG_IGN)

def bot(seed):
    if seed not in (bot_seed(0, 0), bot_seed(0, 1)):
        threading.Event().wait()
    print("bot")
    return bots.RandomBot(seed)

unread = simulation.records(Variant.mille().replace(max_rounds=1), bot, 50, workers=2)
print(next(unread).seed)
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_program_may_end_with_records_unread_and_neither_pgrep_nor_psutil(method):
    command = [sys.executable, "-c", LEAVES_RECORDS_UNREAD, method]
    env = os.environ | {"PATH": "", "PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, capture_output=True, timeout=120, env=env)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"bot\nbot\n0\n", b"")


def refuse_to_start(*arguments):
    raise OSError(errno.ENOSYS, "Function not implemented")


@pytest.mark.parametrize(
    "obstacle",
    [
        (multiprocessing.current_process(), "daemon", True),
        (sys, "platform", "emscripten"),
        (multiprocessing.process.BaseProcess, "start", refuse_to_start),
    ],
    ids=["daemon", "pyodide", "sandbox"],
)
def test_one_process_does_the_work_where_no_other_can_start(obstacle, monkeypatch):
    monkeypatch.setattr(*obstacle)
    [record] = records(SHORT, RandomBot, 1, measures={"process": lambda game: os.getpid()})
    assert record.measures["process"] == os.getpid()


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "900000 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_the_cores_are_those_that_a_container_allows(files, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(8), raising=False)
    monkeypatch.setattr(_workers, "_CGROUP", tmp_path)
    monkeypatch.setenv("PYTHON_CPU_COUNT", "default")
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    assert _workers.usable_cores() == cores
    monkeypatch.setenv("PYTHON_CPU_COUNT", "5")
    assert _workers.usable_cores() == 5
