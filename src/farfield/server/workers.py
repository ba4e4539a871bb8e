"""Worker processes, each with one job at a time, so that a crash or a time-out costs one job."""

import asyncio
import gc
import logging
import multiprocessing
import os
import queue
import signal
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from farfield.core.processes import ignoring_interrupts
from farfield.errors import FarfieldError
from farfield.server.errors import Refusal, busy

T = TypeVar("T")

log = logging.getLogger("farfield")
# In a worker, its end of the pipe.
_PIPES: list[Connection] = []


def report(progress: Any) -> None:
    """From inside a job, tell whoever waits for it how far it has come."""
    for pipe in _PIPES:
        pipe.send(("progress", progress))


def _serve(pipe: Connection, folder: str) -> None:
    # A service manager signals the whole group, but only the server knows what is still in flight.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    os.environ["FARFIELD_THREADS"], tempfile.tempdir = "1", folder
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _PIPES.append(pipe)
    gc.set_threshold(20_000)
    while True:
        try:
            job = pipe.recv()
        except (EOFError, OSError):
            return
        try:
            pipe.send(("result", job()))
        except Refusal as error:
            pipe.send(("error", error))
        except FarfieldError as error:
            pipe.send(("error", FarfieldError(str(error))))
        except Exception as error:
            log.exception("a request failed")
            fault = f"farfield failed on this input ({type(error).__name__}). See the server's log."
            pipe.send(("error", Refusal(500, fault)))
        del job


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class Worker:
    """One process. Its temporary files go when it does, however it ends."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._folder = tempfile.TemporaryDirectory(prefix="farfield-", ignore_cleanup_errors=True)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._folder.name))
        with ignoring_interrupts():
            self._process.start()
        theirs.close()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def call(
        self,
        job: Callable[[], T],
        seconds: float | None = None,
        progress: Callable[[Any], None] = lambda _: None,
    ) -> T:
        """Return job(), or raise its error. Past `seconds` the process is killed."""
        try:
            self._pipe.send(job)
            while self._pipe.poll(seconds):
                kind, value = self._pipe.recv()
                if kind == "error":
                    raise value
                if kind == "result":
                    result: T = value
                    return result
                progress(value)
        except (EOFError, OSError):
            self.kill()
            raise Refusal(
                500, "the worker crashed. Try again; if that fails too, the input is the cause."
            ) from None
        self.kill()
        raise Refusal(
            504, f"this took over {seconds:g} seconds. Split the input, or raise --timeout."
        )

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._folder.cleanup()


class Pool:
    """Workers that have each run `prepare`, and a bounded queue in front of them."""

    def __init__(self, size: int, waiting: int, seconds: float, prepare: Callable[[], Any]) -> None:
        self._places, self._seconds, self._prepare = size + waiting, seconds, prepare
        self._load, self._closed = 0, threading.Event()
        self._all: set[Worker] = set()
        self._lock = threading.Lock()
        # The worker that was used last has the warmest caches.
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._threads = ThreadPoolExecutor(self._places)
        try:
            # The first compiles the kernels, and the others find them in the cache.
            self.prepared = self._add()
            for started in [self._threads.submit(self._add) for _ in range(size - 1)]:
                started.result()
        except BaseException:
            self.close()
            raise

    @property
    def full(self) -> bool:
        return self._load >= self._places

    async def run(self, job: Callable[[], T]) -> T:
        """Return job() from a worker. The job and its result are pickled."""
        if self.full:
            raise busy()
        self._load += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, job)
        finally:
            self._load -= 1

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        for worker in list(self._all):
            worker.kill()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _run(self, job: Callable[[], T]) -> T:
        try:
            while not (worker := self._idle.get(timeout=self._seconds)).alive:
                self._replace(worker)
        except queue.Empty:
            raise busy() from None
        try:
            return worker.call(job, self._seconds)
        finally:
            (self._idle.put if worker.alive else self._replace)(worker)

    def _add(self) -> Any:
        with self._lock:
            if self._closed.is_set():
                return None
            self._all.add(worker := Worker())
        try:
            prepared = worker.call(self._prepare)
        except BaseException:
            worker.kill()
            self._all.discard(worker)
            raise
        self._idle.put(worker)
        return prepared

    def _replace(self, worker: Worker) -> None:
        def keep_trying() -> None:
            while True:
                try:
                    self._add()
                    return
                except (FarfieldError, OSError) as error:
                    if self._closed.wait(1):
                        return
                    log.warning("could not start a new worker: %s", error)

        worker.kill()
        self._all.discard(worker)
        threading.Thread(target=keep_trying, daemon=True).start()
