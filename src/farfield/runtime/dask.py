"""The executor on a Dask cluster.

Whatever the workers hold is the result of a task whose input the scheduler keeps, so Dask can
make it again when a worker dies. Workers need no access to the files.
"""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from farfield._kernels.threads import thread_count
from farfield.errors import FarfieldError, require
from farfield.runtime.interrupts import ignoring_interrupts
from farfield.runtime.logs import logged, replayed

Task = TypeVar("Task")
Result = TypeVar("Result")

log = logging.getLogger("farfield")


@contextmanager
def client_at(address: str) -> Iterator[Any]:
    """A client of the scheduler at an address, or for "local" of a process on each core."""
    distributed = require("distributed", "cluster")
    settings = {
        # Models and shards are sent inside tasks on purpose.
        "distributed.admin.large-graph-warning-threshold": "1 TB",
        "distributed.comm.timeouts.connect": "10s",
        # A local cluster gives up a worker that takes longer to restart, and then waits for ever.
        "distributed.deploy.lost-worker-timeout": "1 day",
    }
    with ExitStack() as stack:
        stack.enter_context(require("dask.config", "cluster").set(settings))
        try:
            where = address
            if address == "local":
                with ignoring_interrupts():
                    where = stack.enter_context(local_cluster())
            client = stack.enter_context(distributed.Client(where, set_as_default=False))
        except (OSError, ValueError) as error:
            raise FarfieldError(
                f"cannot reach a Dask scheduler at {address} ({error}). "
                "Give its address, as in tcp://HOST:8786, or the word local."
            ) from error
        if not client.nthreads():
            log.warning("the cluster at %s has no workers yet. Waiting for one.", address)
        try:
            yield client
        except distributed.KilledWorker as error:
            raise FarfieldError(
                "one task has killed several workers in a row. They may need more memory."
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise FarfieldError(f"the connection to the cluster at {address} was lost.") from error


def local_cluster(workers: int | None = None) -> Any:
    return require("distributed", "cluster").LocalCluster(
        n_workers=thread_count(workers),
        threads_per_worker=1,
        host="127.0.0.1",
        # Even without a dashboard the scheduler serves HTTP, by default to every network.
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
        env={"FARFIELD_THREADS": "1"},
    )


@dataclass(frozen=True)
class Dask:
    """An `Executor`."""

    client: Any

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        crashed: Callable[[Task], Result] | None = None,
    ) -> Iterator[Result]:
        killed, sent = require("distributed", "cluster").KilledWorker, self.send(function)
        running: deque[tuple[Task, Future[tuple[Result, list[str]]]]] = deque()

        def submit(task: Task) -> Future[tuple[Result, list[str]]]:
            # Dask would look inside a tuple or a dataclass for tasks of its own.
            future: Future[Any] = self.client.submit(_run, sent, pickle.dumps(task), pure=False)
            return future

        def oldest() -> Iterator[Result]:
            try:
                yield replayed(running[0][1].result())
                running.popleft()
            except killed:
                # Dask blames every task that a dying worker held, so each is run again alone.
                self.client.cancel([future for _, future in running])
                while running:
                    yield alone(running.popleft()[0])

        def alone(task: Task) -> Result:
            nonlocal sent
            if sent.status == "error":
                sent = self.send(function)
            try:
                return replayed(submit(task).result())
            except killed:
                if crashed is None:
                    raise
                return crashed(task)

        for task in tasks:
            running.append((task, submit(task)))
            # Two tasks a thread keep the workers busy and the memory here constant.
            room = 2 * max(sum(self.client.nthreads().values()), 1)
            while running and (len(running) > room or running[0][1].done()):
                yield from oldest()
        while running:
            yield from oldest()

    def send(self, value: object) -> Any:
        # Not `scatter`: what was scattered to a worker dies with it.
        return self.client.submit(pickle.loads, pickle.dumps(value), pure=False)


def _run(function: Callable[[Any], Result], task: bytes) -> tuple[Result, list[str]]:
    return logged(function, pickle.loads(task))
