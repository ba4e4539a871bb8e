"""What the commands share that run a pipeline over files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Context

from farfield.cli import console
from farfield.core.keys import UniqueKeys
from farfield.formats.paths import PathLike, find_files

if TYPE_CHECKING:
    from farfield.pipeline.files import Extraction, Map
    from farfield.runtime.workers import Worker

# In place of an export's format: documents with all stages' spans, to correct and train on.
ANNOTATED = "annotated"


@dataclass(frozen=True)
class Inputs:
    """A command's files, and where they are parsed. `alone` says that one file was named."""

    files: list[PathLike]
    alone: bool
    encoding: str | None
    skip_bad: bool
    cluster: str | None
    workers: Sequence["Worker"] = ()

    @contextmanager
    def mapping(self, extraction: "Extraction") -> Iterator["Map"]:
        """Give the function that runs an extraction on each task: on all cores, or on a cluster."""
        from farfield.pipeline.files import crashed
        from farfield.runtime.executor import executor

        sent = extraction if self.cluster is None else extraction.with_model()
        with executor(self.cluster, self.workers) as workers:
            yield partial(workers.map, sent, crashed=crashed)

    @contextmanager
    def results(
        self, extraction: "Extraction", output: Path | None
    ) -> Iterator[Iterator[list[tuple[str, Any]]]]:
        """Give the named results of each file in turn, and show the progress."""
        from farfield.pipeline.files import over_files

        with (
            self.mapping(replace(extraction, skip_bad=self.skip_bad)) as apply,
            console.progress("file", len(self.files), output) as count,
        ):
            yield count(over_files(self.files, self.encoding, apply, self.skip_bad))

    def write(self, extraction: "Extraction", to: str | None, output: Path | None) -> None:
        """Write all results as one file, by default in the export's first format."""
        from farfield.formats.files import suffix_of
        from farfield.formats.writers.jsonl import render

        with self.results(extraction, output) as by_file:
            rest = chain.from_iterable(by_file)
            first = list(islice(rest, 1 + self.alone))
            results = chain(first, rest)
            if extraction.annotated:
                pieces: Iterable[str | bytes] = (render(document) for _, document in results)
            else:
                export = extraction.pipeline.exporter
                alone = self.alone and len(first) < 2 and suffix_of(output or "") != ".jsonl"
                pieces = export.write(results, to or next(iter(export.formats)), alone)
            console.emit(pieces, output)

    def outputs_in(self, folder: Path, suffix: str, paths: list[str]) -> list[Path]:
        """Name each file's output after it: paper.bib, then paper-2.bib."""
        stems = UniqueKeys()
        places = [folder / (stems.add(Path(file).stem) + suffix) for file in self.files]
        for place in places:
            console.check_output(place, *paths, encoding=self.encoding)
        return places


def inputs_of(
    command: Context,
    paths: list[str],
    encoding: str | None,
    skip_bad: bool,
    cluster: str | None,
    module: str | None,
) -> Inputs:
    """Find the files. Call it before the slow imports.

    If there are several files, their workers start now and import `module` meanwhile. They end
    with the command. With `skip_bad` even one thread gets a worker, since a file may crash it.
    """
    from farfield._kernels.threads import thread_count

    files, alone = find_files(paths, encoding)
    count, workers = min(len(files), thread_count()), list["Worker"]()
    if module and cluster is None and len(files) > 1 and (count > 1 or skip_bad):
        from farfield.runtime.workers import started_ahead

        workers = command.with_resource(started_ahead(count, module))
    from farfield.formats.files import check_encoding

    check_encoding(encoding)
    return Inputs(files, alone, encoding, skip_bad, cluster, workers)
