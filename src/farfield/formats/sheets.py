"""Rows for a spreadsheet, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from farfield.errors import FarfieldError

# Between the values of one cell.
SEPARATOR = " | "
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+@＝＋－＠-]")
_NUMBER = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)?")
# What XML cannot hold, and what a spreadsheet would take for the escape of such a character.
_ESCAPED = re.compile("[\0-\b\v-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL, _WIDEST_COLUMN = 32_767, 50


def csv_row(cells: Iterable[str], delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would compute."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Return a cell without the apostrophe that `csv_row` may have put before it."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


def workbook(headings: Sequence[str], rows: Iterable[Iterable[tuple[str, str]]]) -> bytes:
    """Return an XLSX file. A cell is its text and a remark, and is yellow if it has one."""
    from openpyxl import Workbook
    from openpyxl.comments import Comment
    from openpyxl.styles import Font, PatternFill

    book, file = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for number, row in enumerate([[(name, "") for name in headings], *rows], 1):
        for place, (text, remark) in enumerate(row, 1):
            if len(text) > _LONGEST_CELL:
                raise FarfieldError(f"row {number} has a cell too long for XLSX. Write CSV.")
            cell = sheet.cell(number, place, _in_xml(text) or None)
            # The format keeps it text when someone corrects it, too.
            cell.data_type, cell.number_format = "s" if text else "n", "@"
            if remark:
                cell.fill = PatternFill("solid", fgColor="FFEB9C")
                cell.comment = Comment(_in_xml(remark), "farfield", height=110, width=300)
            column = sheet.column_dimensions[cell.column_letter]
            column.width = max(column.width, min(len(text) + 2, _WIDEST_COLUMN))
    for heading in sheet[1]:
        heading.font = Font(bold=True)
    sheet.freeze_panes = "B2"
    book.save(file)
    return file.getvalue()


def _in_xml(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
