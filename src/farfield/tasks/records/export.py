"""The table of records: a row for each document."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from farfield.core.registry import component
from farfield.formats.sheets import csv_row, workbook
from farfield.formats.writers.jsonl import json_file
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.cells import Cell, record_of
from farfield.pipeline.exports import Results, Tabular

log = logging.getLogger("farfield")


@component("record@1")
@dataclass(frozen=True)
class Record(Tabular):
    """A row for each document, of the cells that a stage has filled.

    JSON has each value's confidence, page and box, and XLSX marks the doubtful cells.
    """

    def result(self, analysis: Analysis) -> dict[str, Cell]:
        return record_of(analysis.source)

    def cells(self, analysis: Analysis) -> list[dict[str, Cell]]:
        return [self.result(analysis)]

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str | bytes]:
        if to == "json":
            yield json_file([{"file": name, **cells} for name, cells in results])
            return
        first = list(islice(results := iter(results), 1))
        headings, results = ["file", *(first[0][1] if first else ())], chain(first, results)
        if to == "xlsx":
            marked = ([(name, ""), *map(_remarked, cells.values())] for name, cells in results)
            yield workbook(headings, marked)
            return
        yield csv_row(headings)
        for name, cells in results:
            # CSV has no place for a remark.
            for heading in (heading for heading, cell in cells.items() if cell["note"]):
                log.warning("%s, %s: %s", name, heading, cells[heading]["note"])
            yield csv_row([name, *(cell["value"] for cell in cells.values())])


def _remarked(cell: Cell) -> tuple[str, str]:
    """A cell's text and, if it is doubtful, where its values stand."""
    lines = [f"Confidence {cell['confidence']:.0%}.", cell["note"]]
    for each in cell["spans"]:
        page = f"Page {each['page']}: " if each["page"] else ""
        lines.append(page + each["text"][:200])
    return cell["value"], "\n".join(filter(None, lines)) if cell["doubtful"] else ""
