"""Running a pipeline over many files, or many rows, as tasks that any process can run."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar
from uuid import UUID, uuid4

from farfield.errors import FarfieldError
from farfield.formats.files import PathLike
from farfield.pipeline.analysis import How
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import Source
from farfield.runtime.collector import not_collecting

log = logging.getLogger("farfield")

Row = TypeVar("Row")
Task = Source | FarfieldError
# The name and the result of each document of a source, or what is wrong with it.
Outcome = list[tuple[str, Any]] | FarfieldError
# Runs an extraction on each task, in order.
Map = Callable[[Iterable[Task]], Iterator[Outcome]]
# Rows are parsed in lists of this many, whatever the number of cores, so the result is the same.
ROWS_A_TASK = 1000

_OPENED: dict[UUID, Pipeline] = {}


@dataclass(frozen=True)
class Extraction:
    """A pipeline and how it is run. `model` may be a function that loads it, once a process.

    The results are the export's or, with `annotated`, documents with the spans of all stages.
    With `skip_bad`, a source on which farfield itself fails counts as bad too.
    """

    model: Pipeline | Callable[[], Pipeline]
    how: How = field(default_factory=How)
    annotated: bool = False
    skip_bad: bool = False
    # A model's file may change between two runs in one process.
    run: UUID = field(default_factory=uuid4)

    @property
    def pipeline(self) -> Pipeline:
        if not callable(self.model):
            return self.model
        if (found := _OPENED.get(self.run)) is None:
            _OPENED.clear()
            found = _OPENED[self.run] = self.model()
        return found

    def with_model(self) -> "Extraction":
        """Return it with the pipeline itself, for workers that lack the model's file."""
        return replace(self, model=self.pipeline)

    @not_collecting()
    def results(self, source: Source) -> list[tuple[str, Any]]:
        """Return the name and the result of each document in a source."""
        pipeline, how = self.pipeline, self.how._replace(explained=self.annotated)
        if isinstance(source.content, list):
            rows = pipeline.main_stage.part.of_rows(source.content)
            analyses = pipeline.run([rows], how, excerpts=True)
        else:
            analyses = pipeline.run(pipeline.read(source), how)
        names = [f"{source.name}:{each.source.id}" for each in analyses]
        if self.annotated:
            found = [analysis.to_correct(pipeline.task) for analysis in analyses]
        else:
            found = list(map(pipeline.exporter.result, analyses))
        return list(zip([source.name] if len(names) == 1 else names, found, strict=True))

    def __call__(self, task: Task) -> Outcome:
        """Return a source's results, or what is wrong with it. A fault of the model is raised."""
        _ = self.pipeline
        if isinstance(task, FarfieldError):
            return task
        try:
            return self.results(task)
        except FarfieldError as error:
            return error if task.name in str(error) else FarfieldError(f"{task.name}: {error}")
        except Exception as error:
            if not self.skip_bad:
                raise
            return FarfieldError(f"{task.name}: farfield failed on it, with {error!r:.200}.")


def crashed(task: Task) -> Outcome:
    if isinstance(task, FarfieldError):
        return task
    return FarfieldError(f"{task.name}: reading it crashed the process, or took all its memory.")


def over_files(
    files: Sequence[PathLike], encoding: str | None, apply: Map, skip_bad: bool
) -> Iterator[list[tuple[str, Any]]]:
    """Yield the named results of each file, in order. A file that is skipped has none."""
    read = 0
    for outcome in apply(_task(path, encoding) for path in files):
        if isinstance(outcome, FarfieldError):
            if len(files) == 1:
                raise outcome
            if not skip_bad:
                raise FarfieldError(f"{outcome} --skip-bad leaves such a file out.")
            log.warning("skipped %s", outcome)
            outcome = []
        else:
            read += 1
        yield outcome
    if not read:
        raise FarfieldError(f"none of the {len(files):,} files could be parsed.")


def over_rows(rows: Iterable[tuple[Row, str]], apply: Map) -> Iterator[tuple[Row, Any]]:
    """Yield each row with its own result, for an export that gives a list with one for each."""
    waiting: deque[Row] = deque()

    def sources() -> Iterator[Source]:
        unread, first = iter(rows), 1
        while some := list(islice(unread, ROWS_A_TASK)):
            waiting.extend(row for row, _ in some)
            yield Source([text for _, text in some], f"rows {first} to {first + len(some) - 1}")
            first += len(some)

    for outcome in apply(sources()):
        if isinstance(outcome, FarfieldError):
            raise outcome
        for result in outcome[0][1]:
            yield waiting.popleft(), result


def _task(path: PathLike, encoding: str | None) -> Task:
    try:
        return Source.of_file(path, encoding)
    except FarfieldError as error:
        return error
