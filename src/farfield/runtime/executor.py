"""An ordered map over processes, for work that holds the GIL: reading files, or a scan's pages."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from farfield._kernels.threads import thread_count
from farfield.runtime.interrupts import result_of
from farfield.runtime.logs import logged, replayed

if TYPE_CHECKING:
    from farfield.runtime.workers import Worker

Task = TypeVar("Task")
Result = TypeVar("Result")
# While one long task holds up the results, the other processes work through this many each.
_TASKS_AHEAD = 6
# In a worker, the function that it applies to each task.
_FUNCTIONS: list[Callable[[Any], Any]] = []


class Executor(Protocol):
    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        crashed: Callable[[Task], Result] | None = None,
    ) -> Iterator[Result]:
        """Yield function(task) for each task, in order, holding only a few tasks at a time.

        The function is pickled once, so it may hold a model. Its warnings are logged here.
        A task that kills its process again when it is repeated gives crashed(task), or an error.
        """


@contextmanager
def executor(cluster: str | None = None, started: Sequence["Worker"] = ()) -> Iterator[Executor]:
    """This machine's cores, or else the Dask scheduler at an address or "local"."""
    if cluster is None:
        yield Cores(started)
        return
    from farfield.runtime.dask import Dask, client_at

    with client_at(cluster) as client:
        yield Dask(client)


@dataclass(frozen=True)
class Cores:
    """A process for each thread that farfield may use.

    A worker may use one thread, so a map inside a task starts no more processes. The workers that
    were `started` ahead serve one map, which ends them. Without any, one thread is this process.
    """

    started: Sequence["Worker"] = ()

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        crashed: Callable[[Task], Result] | None = None,
    ) -> Iterator[Result]:
        unsent = iter(tasks)
        first = list(islice(unsent, thread_count()))
        if len(first) < 2 and not self.started:
            return map(function, chain(first, unsent))
        return _on_workers(len(first), self.started, function, chain(first, unsent), crashed)


def _on_workers(
    count: int,
    started: Sequence["Worker"],
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    crashed: Callable[[Task], Result] | None,
) -> Iterator[Result]:
    from farfield.runtime.workers import CrashError, Pool

    def run(task: Task) -> tuple[Result, list[str]]:
        job = partial(_apply, task)
        # The system may have killed the worker for the memory that another one took.
        with suppress(CrashError):
            return pool.call(job)
        try:
            return pool.call(job)
        except CrashError:
            if crashed is None:
                raise
            return crashed(task), []

    running: deque[Future[tuple[Result, list[str]]]] = deque()
    prepare = partial(_keep, pickle.dumps(function))
    # The pool closes first, which ends the calls that the threads are waiting for.
    with ThreadPoolExecutor(count, "farfield") as threads, closing(Pool(prepare)) as pool:
        for _, worker in zip_longest(range(count), started[:count]):
            pool.add(worker)
        for task in tasks:
            running.append(threads.submit(run, task))
            if len(running) >= _TASKS_AHEAD * count:
                yield replayed(result_of(running.popleft()))
        while running:
            yield replayed(result_of(running.popleft()))


def _keep(function: bytes) -> None:
    _FUNCTIONS.append(pickle.loads(function))


def _apply(task: Any) -> tuple[Any, list[str]]:
    return logged(_FUNCTIONS[0], task)
