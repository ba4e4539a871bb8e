"""A sheet of typed values, CSV or XLSX: a column `file`, and a column for each field."""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats import tables
from farfield.formats.files import Input, log
from farfield.formats.opening import read_document
from farfield.formats.registry import Documents, Evidence, format_of
from farfield.formats.sheets import as_typed

# The keys of a document's meta that hold its cells by their headings, and where its row is.
TYPED, ROW = "typed_values", "typed_in"

_FILE = re.compile(r"(?i)\s*file(?:[ _-]?(?:name|path))?\s*")
_BETWEEN_VALUES = re.compile(r"\s*\|\s*")
_NOTHING = re.compile(r"(?i)\W*|#?n/a")
_WORKBOOK = re.compile(rb"(?s)PK\x03\x04(?!.*word/).*xl/")
_DIGITS_SHOWN = re.compile(r"(0+)(?:\.(0+))?(%?)")
_QUOTED = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_TOTAL = re.compile(
    r"(?i)(?:\w+ )?(?:(?:sub-?)?tota+(?:l|ux)|(?:zwischen)?sum|som|gesamt|ergebnis|razem|celkem)"
    r"\w{0,6}(?: [\w ]+)?:?"
)
_SUM = re.compile(r"\D{0,4}(?!\d+\.\d\d?\.)\d[\d\s.,'’]*\D{0,4}")
_TITLE_ROWS = 20

Row = tuple[int, list[str]]


def typed_values(document: Document) -> dict[str, list[str]]:
    """Return the values that were typed for a document, by their headings. Spans overrule them."""
    if TYPED not in document.meta or document.spans:
        return {}
    if not isinstance(cells := document.meta[TYPED], Mapping):
        raise FarfieldError(f"{document.name}: {TYPED} must be a dict from headings to cells.")
    return {str(heading): cell_values(cell) for heading, cell in cells.items()}


def cell_values(cell: object) -> list[str]:
    # None and NaN are how databases and pandas give an empty cell.
    text = "" if cell is None or cell != cell else str(cell)
    each = map(str, cell) if isinstance(cell, list | tuple) else _BETWEEN_VALUES.split(text)
    tidy = (" ".join(value.split()) for value in each)
    return [x for x in dict.fromkeys(tidy) if not _NOTHING.fullmatch(x) or _has_currency(x)]


def _has_currency(text: str) -> bool:
    return any(unicodedata.category(sign) == "Sc" for sign in text)


def is_sheet(file: Input) -> bool:
    """Whether a file is a workbook, or a table of something other than words and their tags."""
    if _WORKBOOK.match(file.head) or (file.suffix == ".xlsx" and not file.head):
        return True
    if file.suffix not in (".csv", ".tsv") and file.name != "standard input":
        return False
    evidence = format_of(file).evidence
    if evidence <= Evidence.SYNTAX:
        return False
    return bool(_header(file)) or (file.suffix == ".csv" and evidence is Evidence.NONE)


def read_sheet(file: Input) -> Documents:
    """Yield the document of each file that is named. Rows for one file add up."""
    if not file.head.strip():
        raise FarfieldError(f"{file.name} is empty.")
    [(_, names), *rows] = _workbook_rows(file) if _WORKBOOK.match(file.head) else _csv_rows(file)
    names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
    key = next(number for number, name in enumerate(names) if _FILE.fullmatch(name))
    columns = {n: name for n, name in enumerate(names) if name and n != key}
    if twice := [name for name in columns.values() if names.count(name) > 1]:
        raise FarfieldError(f"{file.name} has several columns named {twice[0]!r}. Rename them.")
    by_file: dict[str, tuple[str, dict[str, list[str]]]] = {}
    above: list[list[str]] = []
    for number, cells in rows:
        cells, place = [as_typed(cell).strip() for cell in cells], f"{file.name}, row {number}"
        if not any(cells) or cells == names:
            continue
        if _is_totals(cells, cells[key], above) and not _path(cells[key], file.path):
            log.info("%s is a row of totals, and is left out.", place)
            continue
        if not cells[key]:
            yield FarfieldError(f"{place} names no file. Name one, or delete the row.")
            continue
        above.append(cells)
        _, typed = by_file.setdefault(cells[key], (place, {x: [] for x in columns.values()}))
        for column, name in columns.items():
            typed[name] += cell_values(cells[column])
    if not by_file or not columns:
        raise FarfieldError(f"{file.name} needs a row for each file, and a column for each field.")
    for name, (place, typed) in by_file.items():
        try:
            if not (path := _path(name, file.path)):
                missing = file.path.parent / name if file.path else name
                raise FarfieldError(f"there is no file {missing!s:.200}.")
            document = read_document(path, encoding=file.encoding)
        except FarfieldError as error:
            yield FarfieldError(f"{place}: {error}")
        else:
            yield replace(document, id=name, meta={TYPED: typed, ROW: place})


def _is_totals(cells: list[str], name: str, above: list[list[str]]) -> bool:
    """Whether a row has only sums: it says so, or the rows above add up. `name` is its file's."""
    words = [cell for cell in cells if cell and not _SUM.fullmatch(cell)]
    if name or words:
        return (name or words[0]) in words and all(map(_TOTAL.fullmatch, words))
    sums = (sum(_cents(row[n]) for row in above) == _cents(x) for n, x in enumerate(cells) if x)
    return len(above) > 1 and any(sums)


def _cents(cell: str) -> int:
    found = re.search(r"[.,]([0-9]{1,2})\D*\Z", cell)
    digits = re.sub("[^0-9]", "", cell)[:30] + "0" * (2 - len(found[1] if found else ""))
    return -int(digits) if "-" in cell else int(digits)


def _path(name: str, sheet: Path | None) -> Path | None:
    """A path is relative to the sheet, or else to the working folder, as `tag` writes it."""
    folder, spelt = sheet.parent if sheet else Path(), name.replace("\\", "/")
    forms = [name, *(unicodedata.normalize(form, spelt) for form in ("NFC", "NFD"))]
    paths = [each / form for each in (folder, Path()) for form in forms]
    try:
        return next(path.absolute() for path in paths if path.is_file())
    except (StopIteration, OSError):
        return None


def _names_files(names: list[str]) -> bool:
    return any(map(_FILE.fullmatch, names))


def _header(file: Input) -> tables.Header | None:
    return tables.find_header(file.opening, _names_files)


def _without_files(file: Input) -> FarfieldError:
    return FarfieldError(
        f"{file.name} is a table, but has no column named 'file' as a sheet of values has, and no "
        "header such as sentence,word,tag above a row for each word. Add one of them."
    )


def _csv_rows(file: Input) -> list[Row]:
    if (header := _header(file)) is None:
        raise _without_files(file)
    # A cell may have several lines, and a spreadsheet counts rows.
    rows = (cells for _, cells in tables.rows(file, header))
    return list(enumerate([header.names, *rows], len(header.titles) + 1))


def _workbook_rows(file: Input) -> list[Row]:
    """The rows of the first worksheet that has a column of files, from its header on."""
    values, formulas = _workbooks(file)
    for sheet in sorted(values.worksheets, key=lambda each: each.sheet_state != "visible"):
        top = sheet.iter_rows(max_row=_TITLE_ROWS, values_only=True)
        headers = [n for n, row in enumerate(top, 1) if _names_files([*map(str, row)])]
        if not headers:
            continue
        width = max(cell.column for cell in sheet[headers[0]] if cell.value is not None)
        rows = {}
        for row in sheet.iter_rows(min_row=headers[0], max_col=width):
            for cell in row:
                is_formula = formulas[sheet.title][cell.coordinate].data_type == "f"
                if is_formula and cell.value is None and cell.data_type == "n":
                    raise FarfieldError(
                        f"{file.name}: the formula in {cell.coordinate} was never computed. "
                        "Open the file in a spreadsheet program, and save it."
                    )
            rows[row[0].row] = list(map(_shown, row))
        for merged in sheet.merged_cells.ranges:
            if merged.min_row in rows and (column := merged.min_col - 1) < width:
                for number in rows.keys() & range(merged.min_row, merged.max_row + 1):
                    rows[number][column] = rows[merged.min_row][column]
        return list(rows.items())
    raise _without_files(file)


def _workbooks(file: Input) -> Iterator[Any]:
    """Yield the workbook with its values, and then with its formulas."""
    from openpyxl import load_workbook

    data = file.data()
    try:
        size = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if size > limits.XML_BYTES:
            raise ValueError(f"it unpacks to over {limits.XML_BYTES // 10**6} MB")
        # It warns of parts that it would not write back, such as conditional formats.
        with warnings.catch_warnings(action="ignore"):
            return iter([load_workbook(io.BytesIO(data), data_only=x) for x in (True, False)])
    except Exception as error:  # A damaged part raises whatever its parser does.
        raise FarfieldError(
            f"cannot read the spreadsheet {file.name} ({error}). Save it as CSV."
        ) from error


def _shown(cell: Any) -> str:
    """A date is given as 2014-05-20, and a number with the zeros that its cell shows."""
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    form = _DIGITS_SHOWN.search(_QUOTED.sub("", cell.number_format))
    width, places, percent = form.groups("") if form else ("", "", "")
    whole, _, fraction = f"{value * 100 if percent else value:.15g}".partition(".")
    fraction = fraction.ljust(len(places), "0")
    return whole.zfill(len(width)) + ("." if fraction else "") + fraction + percent
