"""Worker processes, each with one job at a time, so that a crash or a time-out costs one job.

A worker is a loky executor of one process. An executor of several would fail all its jobs when one
crashed, and could have only 61 processes on Windows. loky never imports the program's main module
again, so a script that uses workers needs no `if __name__ == "__main__"`.
"""

import math
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import loky
from loky.process_executor import BrokenProcessPool, ShutdownExecutorError

from farfield.errors import FarfieldError
from farfield.runtime.collector import collect_seldom
from farfield.runtime.interrupts import POLL_SECONDS, ignoring_interrupts

T = TypeVar("T")

_ENVIRONMENT = {
    # There is a worker for each core already.
    **dict.fromkeys(("FARFIELD_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    # loky would take a large document for a leak, and start a worker that has not been prepared.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
    # A crash is reported by its cause, the input.
    "PYTHONFAULTHANDLER": "",
}
# In a worker, its end of a pipe to the parent.
_PIPES: list[Connection] = []


class CrashError(FarfieldError):
    """The worker died during the job."""


class TimeLimitError(FarfieldError):
    """The job took too long, and its worker was killed."""


class BusyError(FarfieldError):
    """No worker was free in time."""


def report(progress: Any) -> None:
    """From inside a job, tell whoever waits for it how far it has come.

    The last report, if it is a string, is given as the cause of a time-out.
    """
    for pipe in _PIPES:
        pipe.send(progress)


def _begin(pipe: Connection, folder: str) -> None:
    # A service manager signals the whole group, but only the parent knows what is still in flight.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    tempfile.tempdir = folder
    collect_seldom()
    _PIPES.append(pipe)

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


class Worker:
    """One process, which first runs `prepare`. Its temporary files go when it does."""

    def __init__(self, prepare: Callable[[], Any] = bool) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="farfield-", ignore_cleanup_errors=True)
        self._pipe, theirs = multiprocessing.Pipe()
        self._ending, self._killed = threading.Lock(), False
        self._executor = loky.ProcessPoolExecutor(
            1, initializer=_begin, initargs=(theirs, self._folder.name), env=_ENVIRONMENT
        )
        with theirs, ignoring_interrupts():  # The first job is what starts the process.
            self.preparing: Future[Any] = self._executor.submit(prepare)

    def prepare(self, prepare: Callable[[], Any]) -> bool:
        """Have it run this too before any job. Return whether it was there to be told."""
        with suppress(BrokenProcessPool):
            self.preparing = self._executor.submit(prepare)
            return True
        self.kill()
        return False

    @property
    def alive(self) -> bool:
        """Between jobs, there is nothing to read from the pipe unless its other end has closed."""
        with suppress(OSError):
            return not self._killed and not self._pipe.poll()
        return False

    def prepared(self) -> Any:
        """Wait for `prepare`, and return its result or raise its error."""
        try:
            return self._outcome(lambda: self.preparing, None, lambda _: None)
        except BaseException:
            self.kill()
            raise

    def call(
        self,
        job: Callable[[], T],
        seconds: float | None = None,
        progress: Callable[[Any], None] = lambda _: None,
    ) -> T:
        """Return job(), or raise its error. Past `seconds` the process is killed."""
        self.prepared()
        result: T = self._outcome(lambda: self._executor.submit(job), seconds, progress)
        return result

    def kill(self) -> None:
        with self._ending:
            self._killed = True
            self._executor.shutdown(kill_workers=True)
            self._folder.cleanup()

    def _outcome(
        self, begin: Callable[[], Future[T]], seconds: float | None, progress: Callable[[Any], None]
    ) -> T:
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        last = None
        try:
            future = begin()
            while (left := deadline - time.monotonic()) > 0:
                done = wait([future], min(left, POLL_SECONDS)).done
                with suppress(EOFError, OSError):
                    while self._pipe.poll():
                        progress(last := self._pipe.recv())
                if done:
                    return future.result()
        except (BrokenProcessPool, ShutdownExecutorError) as error:
            self.kill()
            raise CrashError("the worker crashed, or ran out of memory.") from error
        self.kill()
        cause = f": {last}" if isinstance(last, str) else ""
        raise TimeLimitError(f"this took over {seconds:g} seconds{cause}.")


@contextmanager
def started_ahead(count: int, module: str) -> Iterator[list[Worker]]:
    """Start workers for a later pool, so that they import a module while this process does."""
    with ExitStack() as stack:
        started = []
        for _ in range(count):
            started.append(worker := Worker(partial(_import, module)))
            stack.callback(worker.kill)
        yield started


def _import(module: str) -> None:
    import_module(module)


class Pool:
    """Workers that have each run `prepare`. One that dies is replaced. Threads may share it."""

    def __init__(self, prepare: Callable[[], Any]) -> None:
        self._prepare, self._closed = prepare, False
        self._all: set[Worker] = set()
        # The worker that was used last has the warmest caches, and a new one is not ready yet.
        self._idle: deque[Worker] = deque()
        self._changed = threading.Condition()

    def add(self, started: Worker | None = None) -> Worker:
        """Take in a worker that was started ahead, or start one. Do not wait for it."""
        with self._changed:
            if self._closed:
                raise BusyError("the workers have been stopped.")
            worker = (
                started if started and started.prepare(self._prepare) else Worker(self._prepare)
            )
            self._all.add(worker)
            self._idle.appendleft(worker)
        worker.preparing.add_done_callback(self._wake)
        return worker

    def call(self, job: Callable[[], T], seconds: float | None = None) -> T:
        """Return job() from a worker. `seconds` limits the wait for one, and then the job."""
        worker = self._take(math.inf if seconds is None else time.monotonic() + seconds)
        try:
            return worker.call(job, seconds)
        finally:
            self._give_back(worker)

    def close(self) -> None:
        with self._changed:
            self._closed = True
        for worker in list(self._all):
            worker.kill()

    def _wake(self, _: object) -> None:
        with self._changed:
            self._changed.notify()

    def _take(self, deadline: float) -> Worker:
        while not self._closed and time.monotonic() < deadline:
            with self._changed:
                ready = [worker for worker in self._idle if worker.preparing.done()]
                if not ready:
                    self._changed.wait(POLL_SECONDS)
                    continue
                self._idle.remove(worker := ready[-1])
            # The caller is to hear why a worker could not be prepared.
            if worker.alive or worker.preparing.exception():
                return worker
            self._give_back(worker)
        raise BusyError("no worker was free in time.")

    def _give_back(self, worker: Worker) -> None:
        if worker.alive:
            with self._changed:
                self._idle.append(worker)
                self._changed.notify()
            return
        worker.kill()
        self._all.discard(worker)
        with suppress(BusyError):
            self.add()
