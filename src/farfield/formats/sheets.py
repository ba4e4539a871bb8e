"""Rows for a spreadsheet, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+@＝＋－＠-]")
_NUMBER = re.compile(r"[+-][0-9]+(?:[.,][0-9]+)?")


def csv_row(cells: Iterable[str], delimiter: str = ",") -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerow(map(_as_text, cells))
    return line.getvalue()


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would compute."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
