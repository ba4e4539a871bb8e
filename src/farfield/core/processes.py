"""An ordered map over processes, for work that holds the GIL."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import TypeVar

from farfield._kernels.threads import thread_count

Task = TypeVar("Task")
Result = TypeVar("Result")
# While one long task holds up the results, the other processes work through this many each.
_TASKS_AHEAD = 6

log = logging.getLogger("farfield")


def process_map(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    crashed: Callable[[Task], Result],
) -> Iterator[Result]:
    """Yield function(task) for each task, in order, holding only a few tasks at a time.

    There is a process for each thread that farfield may use. One alone is this process.
    A task that kills its process, even when run by itself, gives crashed(task).
    """
    unsent = iter(tasks)
    waiting = deque(islice(unsent, thread_count()))
    if (processes := len(waiting)) < 2:
        yield from map(function, chain(waiting, unsent))
        return
    while True:
        try:
            with _pool(processes) as pool:
                futures = deque(_submit(pool, function, task) for task in waiting)
                while True:
                    for task in islice(unsent, _TASKS_AHEAD * processes - len(waiting)):
                        waiting.append(task)
                        futures.append(_submit(pool, function, task))
                    if not waiting:
                        return
                    yield replayed(futures.popleft().result())
                    waiting.popleft()
        except BrokenProcessPool:
            suspect = waiting.popleft()
        try:
            with _pool(1) as pool:
                result = replayed(_submit(pool, function, suspect).result())
        except BrokenProcessPool:
            result = crashed(suspect)
        yield result


@contextmanager
def _pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException:
        # Shutting down would wait for the tasks that have begun.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(
    pool: ProcessPoolExecutor, function: Callable[[Task], Result], task: Task
) -> Future[tuple[Result, list[str]]]:
    with ignoring_interrupts():  # Submitting is what starts the processes.
        return pool.submit(logged, function, task)


def _start_worker() -> None:
    os.environ["FARFIELD_THREADS"] = "1"
    # Parsing makes many objects and few cycles, so frequent collections would only cost time.
    gc.set_threshold(200_000)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def ignoring_interrupts() -> Iterator[None]:
    """Processes started in this block do not hear Ctrl-C, to which each would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    # The tracker would otherwise start with the first child, and undo the mask.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def logged(function: Callable[[Task], Result], task: Task) -> tuple[Result, list[str]]:
    """Run a task in a worker, and return its result with the warnings that it gave."""
    warnings: list[str] = []
    thread = threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record.thread != thread

    log.addFilter(keep)
    try:
        return function(task), warnings
    finally:
        log.removeFilter(keep)


def replayed(outcome: tuple[Result, list[str]]) -> Result:
    """Log here the warnings that `logged` kept, and return the result."""
    result, warnings = outcome
    for warning in warnings:
        log.warning("%s", warning)
    return result
