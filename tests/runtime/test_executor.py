"""Work in other processes: its order, its warnings, and what a failure costs."""

import logging
import operator
import os
import signal
import subprocess
import sys
import time
from functools import partial
from itertools import count, islice

import psutil
import pytest

from farfield.runtime.executor import executor
from farfield.runtime.workers import CrashError, Pool, TimeLimitError, Worker, report, started_ahead

pytestmark = pytest.mark.extras


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("FARFIELD_THREADS", "2")


def workers_of(pid=None):
    return [p for p in psutil.Process(pid).children() if "popen_loky" in " ".join(p.cmdline())]


@pytest.mark.parametrize("cluster", [None, "local"])
def test_a_task_that_kills_its_process_costs_only_its_own_result(cluster, caplog, monkeypatch):
    if cluster:
        pytest.importorskip("distributed")
        settings = pytest.importorskip("dask.config").get("distributed.scheduler")
        monkeypatch.setitem(settings, "allowed-failures", 0)
    tasks = [partial(abs, -n) for n in range(30)]
    # Dask does not restart a worker that dies while it is still starting.
    tasks[3] = partial(exec, "import os, time; time.sleep(2); os._exit(1)")
    tasks[5] = partial(logging.getLogger("farfield").warning, "odd")
    with executor(cluster) as workers:
        found = list(workers.map(operator.call, tasks, lambda task: "crashed"))
    assert found == [0, 1, 2, "crashed", 4, None, *range(6, 30)]
    assert [r.message for r in caplog.records if r.name == "farfield"] == ["odd"]


def test_an_endless_stream_is_read_as_needed_and_leaves_no_worker():
    with executor() as workers:
        results = workers.map(operator.neg, count())
        assert list(islice(results, 3)) == [0, -1, -2] and len(workers_of()) == 2
        results.close()
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.map(int, ["1", "x", "3"]))
        with pytest.raises(CrashError):
            list(workers.map(os._exit, [1, 1]))
    assert workers_of() == []


def test_a_worker_reports_progress_and_is_killed_at_its_time_limit():
    worker, heard = Worker(), []
    worker.call(partial(report, "half"), progress=heard.append)
    assert heard == ["half"] and worker.alive
    with pytest.raises(TimeLimitError):
        worker.call(partial(time.sleep, 600), 0.2)
    assert not worker.alive and workers_of() == []


def test_a_pool_takes_a_worker_that_was_started_ahead_and_the_others_end():
    with started_ahead(2, "colorsys") as started:
        ahead = {each.pid for each in workers_of()}
        pool = Pool(partial(sys.setrecursionlimit, 1234))
        pool.add(started[0])
        assert len(ahead) == 2
        assert pool.call(os.getpid) in ahead
        assert pool.call(sys.getrecursionlimit) == 1234
        pool.close()
    assert workers_of() == []


def test_a_worker_that_dies_while_idle_costs_no_job():
    pool = Pool(os.getpid)
    first = psutil.Process(pool.add().prepared())
    first.kill()
    while first.is_running():
        time.sleep(0.01)
    assert pool.call(os.getpid) not in (first.pid, os.getpid())
    pool.close()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_script_needs_no_main_guard_and_its_workers_end_with_it(tmp_path, number):
    (tmp_path / "script.py").write_text(
        """
import signal, time
from farfield.runtime.executor import Cores
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for _ in Cores().map(time.sleep, [0, 600, 600, 600]):
        print("begun", flush=True)
except KeyboardInterrupt:
    pass
"""
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], **pipes) as script:
        assert script.stdout.readline() == b"begun\n"
        workers = workers_of(script.pid)
        for process in (*(workers if number == signal.SIGINT else ()), script):
            process.send_signal(number)
        # The pipes close only when the workers, which share them, have ended too.
        out, errors = script.communicate(timeout=60)
    assert len(workers) == 2 and out == b"" and b"Traceback" not in errors
