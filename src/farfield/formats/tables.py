"""CSV files as spreadsheets save them: commas, semicolons or tabs, and perhaps a title on top."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from farfield.errors import FarfieldError
from farfield.formats.files import Input, PathLike
from farfield.formats.sheets import csv_row

DELIMITERS = ",;\t|"
# A table of one column has no delimiter, and which signs it leaves unquoted depends on the locale.
_NO_DELIMITER = "\x1f"
_TITLE_LINES = 20


@dataclass(frozen=True)
class Header:
    """A table's column names, and the lines that come before them."""

    names: list[str]
    delimiter: str
    titles: list[str]

    def written_titles(self) -> Iterator[str]:
        """Yield them as CSV, but for Excel's `sep=` line, which makes it pass over a BOM."""
        own = (line for line in self.titles if not line.startswith("sep="))
        return (csv_row(cells_of(line, self.delimiter), self.delimiter) for line in own)


def find_header(opening: str, fits: Callable[[list[str]], bool]) -> Header | None:
    """Return the first line whose cells fit, under the delimiter that gives it the most."""
    for number, line in enumerate(lines := opening.splitlines()[:_TITLE_LINES]):
        readings = (Header(cells_of(line, each), each, lines[:number]) for each in DELIMITERS)
        if fitting := [header for header in readings if fits(header.names)]:
            return max(fitting, key=lambda header: len(header.names))
    return None


def cells_of(line: str, delimiter: str) -> list[str]:
    """Split one line. A line too long to be a header has no cells."""
    return next(csv.reader([line], delimiter=delimiter)) if len(line) < 100_000 else []


def rows(file: Input, header: Header, *, quoted: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row, as many as the header has."""
    width, first = len(header.names), len(header.titles) + 2
    lines: Iterable[str] = (line + "\n" for line in islice(file.lines(), first - 1, None))
    delimiter = header.delimiter if width > 1 else _NO_DELIMITER
    # Where the header has a space after each delimiter, so have the rows, before their quotes.
    spaced = width > 1 and all(name.startswith(" ") for name in header.names[1:])
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        quotechar='"' if quoted else None,
        skipinitialspace=spaced,
        strict=True,
    )
    number, blank_lines = first, list[int]()
    try:
        for cells in reader:
            if any(map(str.strip, cells[width:])):
                raise FarfieldError(
                    f"{file.name}, line {number}: found {len(cells)} cells where the header has "
                    f"{width}. Put quotation marks around a cell that contains {delimiter!r}."
                )
            # Blank lines after the last row are no rows, unless that is how an empty one looks.
            if cells or width == 1:
                yield from ((line, [""] * width) for line in blank_lines)
                yield number, (cells + [""] * width)[:width]
                blank_lines.clear()
            else:
                blank_lines.append(number)
            number = first + reader.line_num
    except csv.Error as error:
        raise FarfieldError(
            f"{file.name}, line {number}: this row is not valid CSV ({error}). Check that its "
            "quotation marks are closed, and that those inside a cell are doubled."
        ) from error


@dataclass(frozen=True)
class Row:
    file: str
    cells: list[str]


class Column:
    """The rows of some files, each with its cell in one column, or their lines if no name is given.

    `header` and `bom` are those of the first table, once it has been reached.
    """

    def __init__(
        self, paths: list[PathLike], name: str | None, encoding: str | None, *, same_header: bool
    ) -> None:
        self._paths, self._name, self._encoding = paths, name, encoding
        self._same_header = same_header
        self.header: Header | None = None
        self.bom = ""

    def __iter__(self) -> Iterator[tuple[Row, str]]:
        for path in self._paths:
            file = Input(path, encoding=self._encoding)
            if file.head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"%PDF-")):
                raise FarfieldError(
                    f"{file.name} is not a text file, so it has no rows. Save it as CSV or as text."
                )
            if self._name is None:
                yield from ((Row(file.name, []), line) for line in file.lines())
                continue
            header, place = _header_with(file, self._name)
            if self.header is None:
                # Excel takes a file for UTF-8 only if it begins with a BOM.
                self.bom = "\ufeff" if file.head.startswith(codecs.BOM_UTF8) else ""
                self.header = header
            elif self._same_header and header.names != self.header.names:
                raise FarfieldError(
                    f"{file.name} has other columns than {self._paths[0]}, so they cannot be "
                    "written as one table. Parse each by itself."
                )
            yield from ((Row(file.name, cells), cells[place]) for _, cells in rows(file, header))


def _header_with(file: Input, column: str) -> tuple[Header, int]:
    """Return the header that names this column, and the column's index. Case need not match."""

    def places(names: list[str]) -> list[int]:
        bare = [name.strip().strip('"') for name in names]
        exact = [at for at, name in enumerate(bare) if name == column.strip()]
        return exact or [
            at for at, n in enumerate(bare) if n.casefold() == column.strip().casefold()
        ]

    header = find_header(file.opening, lambda names: bool(places(names)))
    if header is None:
        first = find_header(file.opening, any)
        found = f"its first row has {', '.join(first.names)!s:.300}" if first else "it is empty"
        raise FarfieldError(f"{file.name} has no column named {column!r}: {found}.")
    if len(places(header.names)) > 1:
        raise FarfieldError(f"{file.name} has several columns named {column!r}. Rename the others.")
    return header, places(header.names)[0]
