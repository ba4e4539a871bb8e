"""What the commands share that run a pipeline over files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from farfield.cli import console

if TYPE_CHECKING:
    from farfield.formats.files import PathLike
    from farfield.pipeline.files import Extraction, Map

T = TypeVar("T")
# In place of an export's format: documents with all stages' spans, to correct and train on.
ANNOTATED = "annotated"
# What is to be closed when the command ends.
CLOSING = ExitStack()


def start_workers(paths: list[str], cluster: str | None, module: str) -> None:
    """If there are several files, start their workers before this process's own slow imports."""
    if cluster is not None or not (len(paths) > 1 or Path(paths[0]).is_dir()):
        return
    from farfield._kernels.threads import thread_count
    from farfield.runtime.workers import started_ahead

    files = sum(map(os.path.isfile, paths))
    for path in paths:
        with suppress(OSError), os.scandir(path) as entries:
            files += sum(each.is_file() for each in islice(entries, thread_count()))
    if (count := min(files, thread_count())) > 1:
        CLOSING.enter_context(started_ahead(count, module))


@contextmanager
def spreading(extraction: "Extraction", cluster: str | None) -> Iterator["Map"]:
    """The function that runs an extraction on each task: on all cores, or on a cluster."""
    from farfield.pipeline.files import crashed
    from farfield.runtime.executor import executor

    sent = extraction if cluster is None else extraction.with_model()
    with executor(cluster) as workers:
        yield partial(workers.map, sent, crashed=crashed)


def write_exports(
    extraction: "Extraction",
    paths: list[str],
    to: str | None,
    output: Path | None,
    *,
    encoding: str | None,
    skip_bad: bool,
    cluster: str | None,
) -> None:
    """Write the results for some files as one file, by default in the export's first format."""
    from farfield.formats.files import check_encoding
    from farfield.formats.reading import find_files
    from farfield.formats.writers.jsonl import render
    from farfield.pipeline.files import over_files

    check_encoding(encoding)
    files, alone = find_files(paths)
    with (
        spreading(extraction, cluster) as spread,
        console.progress("file", len(files), output) as count,
    ):
        results = chain.from_iterable(count(over_files(files, encoding, spread, skip_bad)))
        first = list(islice(results, 1 + alone))
        if extraction.annotated:
            pieces: Iterable[str | bytes] = (
                render(document) for _, document in chain(first, results)
            )
        else:
            export = extraction.pipeline.exporter
            alone = alone and len(first) < 2 and not str(output).endswith(".jsonl")
            pieces = export.write(chain(first, results), to or next(iter(export.formats)), alone)
        console.emit(pieces, output)


def named_after(files: list["PathLike"], folder: Path, suffix: str, paths: list[str]) -> list[Path]:
    """Name each input's output after it: paper.bib, then paper-2.bib."""
    from farfield.tasks.references.variables import UniqueKeys

    stems = UniqueKeys()
    places = [folder / (stems.add(Path(file).stem) + suffix) for file in files]
    for place in places:
        console.check_output(place, *paths)
    return places


def begun(values: Iterable[T]) -> Iterator[T]:
    """Fetch the first value now, so that bad input fails before any output is written."""
    rest = iter(values)
    return chain(list(islice(rest, 1)), rest)
