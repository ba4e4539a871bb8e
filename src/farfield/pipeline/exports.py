"""From an analysis to a result in plain JSON values, and from results to the text of a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, ClassVar, NamedTuple, TypeVar

from farfield.core.document import Span
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.formats.atomic import encoded
from farfield.formats.sheets import SEPARATOR, csv_row, workbook
from farfield.formats.writers.jsonl import json_file, json_line
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.anchors import last_name, layer_of
from farfield.pipeline.cells import Cell, cell_of, value_of
from farfield.pipeline.parts import LAYER

T = TypeVar("T")
# The name of each document's file, and its result.
Results = Iterable[tuple[str, Any]]


class Finding(NamedTuple):
    """Something in a document for a person to look at. `span` is in the whole document."""

    kind: str
    message: str
    span: Span | None = None


class Export:
    """What a pipeline gives. A subclass is a component, so that a model file can hold it.

    `result` runs wherever the document is analysed, and `write` where the results are gathered.
    """

    # A short input that takes every stage, by which a server warms up.
    sample: ClassVar[str] = "Dana Marsh joined Norvik in Oslo. Marsh said that Norvik would grow."
    # What each of the task's switches does. See `How.flags`.
    flags: ClassVar[Mapping[str, str]] = {}

    @property
    def formats(self) -> Mapping[str, str]:
        """The suffix of each format that `write` takes, the default first."""
        return {"json": ".json"}

    def result(self, analysis: Analysis) -> Any:
        raise NotImplementedError

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str | bytes]:
        """Yield a file piece by piece. `alone` says that it is for one source, not a folder."""
        for _, result in results:
            yield json_file(result) if alone else json_line(result)

    def file(self, results: Results, to: str, alone: bool) -> bytes:
        return b"".join(map(encoded, self.write(results, to, alone)))

    def cells(self, analysis: Analysis) -> list[dict[str, Cell]]:
        """Return each row's cells by their headings, if the export is a table."""
        return []

    def findings(self, analysis: Analysis) -> list[Finding]:
        """Return what seems to be wrong in the document, for the page to list."""
        return []

    def check(self, labels: Sequence[str]) -> None:
        """Refuse a misspelt label, given those of the trained stages."""


class Tabular(Export):
    """An export whose result is a list of rows, each a dict by the headings."""

    @property
    def formats(self) -> Mapping[str, str]:
        return {"csv": ".csv", "json": ".json", "xlsx": ".xlsx"}

    @property
    def headings(self) -> Sequence[str]:
        """Those of a table without rows."""
        return ()

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str | bytes]:
        rows = ({"file": name, **row} for name, found in results for row in found)
        if to == "json":
            yield json_file(list(rows))
            return
        first = list(islice(rows, 1))
        headings = list(first[0]) if first else ["file", *self.headings]
        values = (list(map(str, row.values())) for row in chain(first, rows))
        if to == "xlsx":
            yield workbook(headings, ([(value, "") for value in row] for row in values))
        else:
            yield from map(csv_row, chain([headings], values))


@component("table@1")
@dataclass(frozen=True)
class Table(Tabular):
    """An export with a column for each label, as "csv", "json" or "xlsx".

    A cell has the text of the label's spans. Different values are joined by " | ".

    Args:
        columns: The label of each column, by its heading. For a classifier, give `NAME>`.
        rows: The label of the spans that get a row each. By default a document is one row.
            A column whose label is not inside that one has the whole document's value. A document
            without such spans still gets one row, so that its file and those values show.

    >>> ff.Table({"Number": "number", "Price": "item/price"}, rows="item").formats
    {'csv': '.csv', 'json': '.json', 'xlsx': '.xlsx'}
    """

    columns: Mapping[str, str]
    rows: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping) or not self.columns or "file" in self.columns:
            raise FarfieldError(
                'a table needs a dict from headings to labels. The heading "file" is its own.'
            )

    @property
    def headings(self) -> Sequence[str]:
        return list(self.columns)

    def check(self, labels: Sequence[str]) -> None:
        known = {*labels, *map(layer_of, labels)}
        for label in (*self.columns.values(), *filter(None, [self.rows])):
            if label not in known:
                hint = f"For its class, write {label + LAYER!r}. " if label + LAYER in known else ""
                raise FarfieldError(
                    f"the table has the label {label!r}, which no stage has learnt. "
                    f"{hint}They have {', '.join(labels)}."
                )

    def result(self, analysis: Analysis) -> list[dict[str, str]]:
        return self._rows(analysis, _joined)

    def cells(self, analysis: Analysis) -> list[dict[str, Cell]]:
        def cell(spans: Sequence[Span], label: str) -> Cell:
            return cell_of(label, [value_of(analysis.document, s, _text(s, label)) for s in spans])

        return self._rows(analysis, cell)

    def _rows(
        self, analysis: Analysis, cell: Callable[[Sequence[Span], str], T]
    ) -> list[dict[str, T]]:
        spans = analysis.document.spans
        heads = [span for span in spans if span.label == self.rows]
        by_label: dict[str, list[Span]] = {}
        for span in spans:
            for key in {span.label, layer_of(span.label)}:
                by_label.setdefault(key, []).append(span)
        shared = {name: cell(by_label.get(x, []), x) for name, x in self.columns.items()}
        own = {name: x for name, x in self.columns.items() if f"{x}/".startswith(f"{self.rows}/")}
        cells = {name: _by_row(by_label.get(label, []), heads) for name, label in own.items()}
        rows = [
            shared | {name: cell(cells[name][number], label) for name, label in own.items()}
            for number in range(len(heads))
        ]
        return rows or [shared]


def _by_row(spans: Sequence[Span], heads: Sequence[Span]) -> list[list[Span]]:
    """The spans that begin in each head. Both are in order."""
    found: list[list[Span]] = [[] for _ in heads]
    at = 0
    for span in spans:
        while at < len(heads) and heads[at].end <= span.start:
            at += 1
        if at < len(heads) and heads[at].start <= span.start:
            found[at].append(span)
    return found


def _text(span: Span, label: str) -> str:
    return " ".join(span.text.split()) if span.label == label else last_name(span.label)


def _joined(spans: Sequence[Span], label: str) -> str:
    return SEPARATOR.join(dict.fromkeys(_text(span, label) for span in spans))
