"""A list's file, and its table: a row for each line, and a column for each label."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from farfield.core.document import Document, Span
from farfield.core.registry import component
from farfield.formats.files import Input
from farfield.formats.refusals import refuse_binary
from farfield.formats.registry import container_of
from farfield.formats.sheets import SEPARATOR
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.cells import Cell, cell_of, value_of
from farfield.pipeline.exports import Tabular
from farfield.pipeline.sources import READERS, Source, documents_in

T = TypeVar("T")
_LINE = re.compile("^.*", re.M)
_OWN_HEADINGS = ("file", "line")


@READERS("lists@1")
def lists_in(source: Source) -> list[Document]:
    """A text file is one list as it stands, though its lines may look like a table or a corpus."""
    if isinstance(source.content, bytes):
        with closing(Input(source.name, encoding=source.encoding, content=source.content)) as file:
            refuse_binary(file)
            if not container_of(file) and not _holds_documents(file):
                return [Document(file.text(), id=source.name)]
    return documents_in(source)


def _holds_documents(file: Input) -> bool:
    """JSON Lines whose records have no text are a log."""
    if file.suffix == ".jsonl":
        return bool(re.search(r'"(?:text|tokens|words)"\s*:', file.opening))
    return file.suffix in (".json", ".xml")


@component("lines-table@1")
@dataclass(frozen=True)
class Rows(Tabular):
    """Each line that is not blank is a row, with its number. A field that recurs is joined."""

    sample: ClassVar[str] = "A-17  Tea towel  4.50\nB-203  Enamel mug  7.00\n"

    @property
    def headings(self) -> Sequence[str]:
        return ["line"]

    def result(self, analysis: Analysis) -> list[dict[str, Any]]:
        rows = _rows(analysis.document, lambda _, spans: SEPARATOR.join(s.text for s in spans))
        return [{"line": number, **row} for number, row in rows]

    def cells(self, analysis: Analysis) -> list[dict[str, Cell]]:
        def cell(label: str, spans: Sequence[Span]) -> Cell:
            return cell_of(label, [value_of(analysis.document, span, span.text) for span in spans])

        return [row for _, row in _rows(analysis.document, cell)]


def _rows(
    document: Document, cell: Callable[[str, Sequence[Span]], T]
) -> Iterator[tuple[int, dict[str, T]]]:
    """Each line's number and cells. All of a model's labels have a column, found or not."""
    lines = list(_LINE.finditer(document.text))
    starts, found = [line.start() for line in lines], dict[tuple[int, str], list[Span]]()
    for span in document.spans:
        found.setdefault((bisect_right(starts, span.start), span.label), []).append(span)
    known = document.tagged_by[1] if document.tagged_by else ()
    labels = dict.fromkeys((*known, *(span.label for span in document.spans)))
    headings = {x: f"{x} (field)" if x in _OWN_HEADINGS else x for x in labels}
    for number, line in enumerate(lines, 1):
        if line[0].strip():
            yield number, {y: cell(x, found.get((number, x), ())) for x, y in headings.items()}
