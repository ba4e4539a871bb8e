"""Tagging and training on a Dask cluster."""

import hashlib
import logging
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from farfield._kernels.arrays import Float32s
from farfield.core.document import Document
from farfield.formats.atomic import atomic, encoded, save
from farfield.models.chain import Shard
from farfield.pipeline.streaming import TaggingJob
from farfield.runtime.dask import Dask, client_at
from farfield.tagger import model_file

Render = Callable[[Document], str]
# A shard of the output is about a million characters of input.
SHARD_BATCHES = 4

log = logging.getLogger("farfield")


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    with client_at(address) as client:
        yield Cluster(client)


@dataclass(frozen=True)
class Cluster(Dask):
    """It is also a `pool` for training."""

    def place(self, shards: Iterable[Shard]) -> Callable[[Float32s], list[tuple[float, Float32s]]]:
        """Leave the shards on the workers. Each iteration then sends only weights and gradients."""
        kept = [self.send(shard) for shard in shards]

        def evaluate(weights: Float32s) -> list[tuple[float, Float32s]]:
            sent, homes = self.send(weights), self.client.who_has(kept)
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

    def tag(self, job: TaggingJob, documents: Iterable[Document], render: Render) -> Iterator[str]:
        """The rendered documents, in order and a shard at a time."""
        return self.map(partial(_tag, job, render), _shards(job, documents))

    def tag_to(
        self, job: TaggingJob, documents: Iterable[Document], render: Render, path: Path
    ) -> None:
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


def _shards(job: TaggingJob, documents: Iterable[Document]) -> Iterator[bytes]:
    batches = job.batches(documents)
    while shard := [document for batch in islice(batches, SHARD_BATCHES) for document in batch]:
        yield pickle.dumps(shard)


def _tag(job: TaggingJob, render: Render, shard: bytes) -> str:
    return "".join(map(render, job.run(pickle.loads(shard), log.warning)))
