"""Parsing many files, or many rows, as tasks that any process can run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID, uuid4

from farfield.errors import FarfieldError
from farfield.formats.files import Input, PathLike, log

if TYPE_CHECKING:
    from farfield.tagger.tagger import Tagger

Row = TypeVar("Row")
Item = dict[str, Any]
# Rows are parsed in lists of this many, whatever the number of cores, so the result is the same.
ROWS_A_TASK = 1000


@dataclass(frozen=True)
class Source:
    """A file's content, some rows, or the reason why a file could not be read."""

    name: str
    content: bytes | list[str] | FarfieldError


Outcome = list[Item] | FarfieldError
Map = Callable[[Callable[[Source], Outcome], Iterable[Source]], Iterator[Outcome]]


@dataclass(frozen=True)
class Parser:
    """`parse_references` with its settings. A model given by name is loaded once a process."""

    model: "str | Tagger"
    finder: "str | Tagger | None" = None
    note_model: "str | Tagger | None" = None
    local: bool = False
    notes: bool = False
    encoding: str | None = None
    # A model's file may change between two runs in one process.
    run: UUID = field(default_factory=uuid4)

    def __call__(self, source: Source) -> Outcome:
        """Return the items, or what is wrong with the source. A fault of the model is raised."""
        from farfield.tasks.references.parser import parse_references

        tagger = self._opened(self.model)
        finder, note_model = (x and self._opened(x) for x in (self.finder, self.note_model))
        if isinstance(source.content, FarfieldError):
            return source.content
        try:
            return parse_references(
                source.content,
                model=tagger,
                local=self.local,
                name=source.name,
                notes=self.notes,
                finder=finder or "finder",
                note_model=note_model or "notes",
                encoding=self.encoding,
            )
        except FarfieldError as error:
            return error if source.name in str(error) else FarfieldError(f"{source.name}: {error}")

    def with_models(self) -> "Parser":
        """Return it with the models in place of their names, for workers that lack the files."""
        finder, note_model = (x and self._opened(x) for x in (self.finder, self.note_model))
        return replace(self, model=self._opened(self.model), finder=finder, note_model=note_model)

    def _opened(self, model: "str | Tagger") -> "Tagger":
        return _loaded(model, self.run) if isinstance(model, str) else model


def crashed(source: Source) -> Outcome:
    return FarfieldError(f"{source.name}: reading it crashed the process, or took all its memory.")


def parse_files(
    files: list[PathLike], parser: Parser, spread: Map, skip_bad: bool
) -> Iterator[tuple[str, list[Item]]]:
    """Yield the name and the items of each file, in order. A file that is skipped has no items."""
    read = 0
    for path, outcome in zip(files, spread(parser, map(_source, files)), strict=True):
        if isinstance(outcome, FarfieldError):
            if len(files) == 1:
                raise outcome
            if not skip_bad:
                raise FarfieldError(f"{outcome} --skip-bad leaves such a file out.")
            log.warning("skipped %s", outcome)
            outcome = []
        else:
            read += 1
        yield str(path), outcome
    if not read:
        raise FarfieldError(f"none of the {len(files):,} files could be parsed.")


def parse_rows(
    rows: Iterable[tuple[Row, str]], parser: Parser, spread: Map
) -> Iterator[tuple[Row, Item]]:
    """Yield each row with the item for its reference, in order."""
    waiting: deque[Row] = deque()

    def sources() -> Iterator[Source]:
        unread, first = iter(rows), 1
        while some := list(islice(unread, ROWS_A_TASK)):
            waiting.extend(row for row, _ in some)
            yield Source(f"rows {first} to {first + len(some) - 1}", [text for _, text in some])
            first += len(some)

    for outcome in spread(parser, sources()):
        if isinstance(outcome, FarfieldError):
            raise outcome
        for item in outcome:
            yield waiting.popleft(), item


def _source(path: PathLike) -> Source:
    try:
        file = Input(path)
        return Source(file.name, file.data())
    except FarfieldError as error:
        return Source(str(path), error)


@lru_cache(maxsize=3)
def _loaded(model: str, run: UUID) -> "Tagger":
    from farfield.tasks.loading import load

    return load(model)
