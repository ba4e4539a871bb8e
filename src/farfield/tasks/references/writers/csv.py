"""CSV: a row for each item and a column for each variable. No cell can run as a formula."""

from collections.abc import Iterable, Iterator, Sequence

from farfield.formats.sheets import csv_row
from farfield.tasks.references import variables as get
from farfield.tasks.references.variables import Item

SUFFIXES = (".csv",)

_CUSTOM = ("source", "confidence", "notes", "files", "possible-repeats")
COLUMNS = ("id", "type", *get.ROLES, "year", *get.DATES, *get.VARIABLES, *_CUSTOM)


def write(items: Iterable[Item]) -> Iterator[str]:
    return write_beside([], (([], item) for item in items))


def write_beside(
    header: Sequence[str], rows: Iterable[tuple[Sequence[str], Item]], delimiter: str = ","
) -> Iterator[str]:
    """Yield a table's own columns, and then the fields of each row's item as new ones."""
    taken = {name.strip().casefold() for name in header}
    added = []
    for name in COLUMNS:
        while name.casefold() in taken:
            name = f"parsed-{name}"
        added.append(name)
    yield csv_row([*header, *added], delimiter)
    for cells, item in rows:
        yield csv_row([*cells, *_cells(item)], delimiter)


def _cells(item: Item) -> list[str]:
    return [
        get.text(item, "id"),
        item["type"],
        *(_names(item, role) for role in get.ROLES),
        "".join(map(str, get.date_parts(item, "issued")[:1])),
        *(get.iso_date(item, x) or get.date_in_words(item, x) for x in get.DATES),
        *(get.plain(item, variable) for variable in get.VARIABLES),
        *(get.custom(item, key) for key in _CUSTOM),
    ]


def _names(item: Item, role: str) -> str:
    names = "; ".join(map(get.inverted, get.names(item, role)))
    return f"{names}; et al." if get.is_cut(item, role) else names
