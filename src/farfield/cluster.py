"""Tagging and training on a Dask cluster.

Whatever the workers hold is the result of a task whose input the scheduler keeps, so Dask can
make it again when a worker dies. Workers need no access to the files.
"""

import hashlib
import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from farfield._kernels.arrays import Float32s
from farfield._kernels.threads import thread_count
from farfield.core.document import Document
from farfield.core.processes import ignoring_interrupts, logged, replayed
from farfield.errors import FarfieldError, require
from farfield.formats.atomic import atomic, encoded, save
from farfield.models.chain import Shard
from farfield.tagger import model_file
from farfield.tagger.streaming import Job

Task = TypeVar("Task")
Result = TypeVar("Result")
Render = Callable[[Document], str]
# A shard of the output is about a million characters of input.
SHARD_BATCHES = 4

log = logging.getLogger("farfield")


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    """The scheduler at an address, or for "local" a process on each core of this machine."""
    distributed = require("distributed", "cluster")
    settings = {
        # Models and shards are sent inside tasks on purpose.
        "distributed.admin.large-graph-warning-threshold": "1 TB",
        "distributed.comm.timeouts.connect": "10s",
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
            yield Cluster(client)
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
class Cluster:
    """A Dask client at farfield's service. It is a `pool` for training."""

    client: Any

    def place(self, shards: Iterable[Shard]) -> Callable[[Float32s], list[tuple[float, Float32s]]]:
        """Leave the shards on the workers. Each iteration then sends only weights and gradients."""
        kept = [self._send(shard) for shard in shards]

        def evaluate(weights: Float32s) -> list[tuple[float, Float32s]]:
            sent, homes = self._send(weights), self.client.who_has(kept)
            tasks = [
                self.client.submit(
                    Shard.evaluate,
                    shard,
                    sent,
                    workers=homes.get(shard.key) or None,
                    allow_other_workers=bool(homes.get(shard.key)),
                    pure=False,
                )
                for shard in kept
            ]
            return list(self.client.gather(tasks))

        return evaluate

    def tag(self, job: Job, documents: Iterable[Document], render: Render) -> Iterator[str]:
        """The rendered documents, in order and a shard at a time."""
        return self.map(partial(_tag, job, render), _shards(job, documents))

    def tag_to(self, job: Job, documents: Iterable[Document], render: Render, path: Path) -> None:
        """The same into a file. Until it is complete, finished shards wait in PATH.shards/.

        A shard is named by a hash of its input, the model and the options, so a later run picks
        up exactly those that are still right.
        """
        folder = path.with_name(path.name + ".shards")
        folder.mkdir(exist_ok=True)
        how = job.local, job.decoder, job.skip_bad, pickle.dumps(render)
        origin = hashlib.sha256(model_file.dumps(job.tagger) + repr(how).encode()).digest()
        files: list[Path] = []
        missing: list[Path] = []

        def unfinished() -> Iterator[bytes]:
            for shard in _shards(job, documents):
                digest = hashlib.sha256(origin + shard).hexdigest()[:32]
                files.append(folder / f"{len(files):06}-{digest}.shard")
                if not files[-1].exists():
                    missing.append(files[-1])
                    yield shard

        for number, text in enumerate(self.map(partial(_tag, job, render), unfinished())):
            with atomic(missing[number]) as file:
                file.write(encoded(text))
        if reused := len(files) - len(missing):
            log.info("%d of %d shards were already in %s.", reused, len(files), folder)
        save((file.read_bytes().decode() for file in files), path)
        for leftover in [*folder.glob("*.shard"), *folder.glob(".*.part")]:
            leftover.unlink()
        with suppress(OSError):
            folder.rmdir()

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield function(task) for each task, in order. The function is sent only once."""
        sent = self._send(function)
        running: deque[Any] = deque()
        for task in tasks:
            # Dask would look inside a tuple or a dataclass for tasks of its own.
            running.append(self.client.submit(_run, sent, pickle.dumps(task), pure=False))
            # Two tasks a thread keep the workers busy and the memory here constant.
            room = 2 * max(sum(self.client.nthreads().values()), 1)
            while running and (len(running) > room or running[0].done()):
                yield replayed(running.popleft().result())
        while running:
            yield replayed(running.popleft().result())

    def _send(self, value: object) -> Any:
        # Not `scatter`: what was scattered to a worker dies with it.
        return self.client.submit(pickle.loads, pickle.dumps(value), pure=False)


def _shards(job: Job, documents: Iterable[Document]) -> Iterator[bytes]:
    batches = job.batches(documents)
    while shard := [document for batch in islice(batches, SHARD_BATCHES) for document in batch]:
        yield pickle.dumps(shard)


def _run(function: Callable[[Any], Result], task: bytes) -> tuple[Result, list[str]]:
    return logged(function, pickle.loads(task))


def _tag(job: Job, render: Render, shard: bytes) -> str:
    return "".join(map(render, job.run(pickle.loads(shard), log.warning)))
