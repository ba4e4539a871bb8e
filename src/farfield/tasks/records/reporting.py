"""What training tells of a sheet: rows that are left out, and values that were not found."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from farfield.core.document import Document
from farfield.formats.value_sheets import ROW, typed_values
from farfield.tasks.records.values.kinds import Kind, Spelling

log = logging.getLogger("farfield")


class Column(NamedTuple):
    """Up to `most` values were found in one cell, and all in the rows that are `complete`."""

    heading: str
    kind: Kind
    most: int
    complete: Sequence[bool]


def filled_in(documents: Sequence[Document], quiet: bool) -> list[Document]:
    """Return the documents but those whose cells are all empty: they have not been typed in yet."""
    rows = list(map(typed_values, documents))
    blank = [len(row) > 1 and not any(row.values()) for row in rows]
    if any(blank) and not quiet:
        first = _place(documents[blank.index(True)])
        log.warning("%s rows have no values, and are left out. The first is %s.", sum(blank), first)
    return [
        d for d, is_blank in zip(documents, blank, strict=True) if d.text.strip() and not is_blank
    ]


def report(columns: Sequence[Column], documents: Sequence[Document]) -> None:
    """Say how many of each column's values were found, and list the others."""
    rows, missing, total = list(map(typed_values, documents)), list[str](), 0
    lost = 0
    for heading, kind, most, complete in columns:
        typed, before = sum(len(row.get(heading, ())) for row in rows), len(missing)
        for document, row, is_complete in zip(documents, rows, complete, strict=True):
            for value in () if is_complete else row.get(heading, ()):
                if not kind.find(value, Spelling(document.text)):
                    missing.append(f"{_place(document)}: {heading} {value!r} was not found.")
        total += typed
        if typed and not most:
            lost += typed
            log.warning(
                "%s is seldom or never printed, so its cells will be empty. %s",
                heading, missing[before] if missing[before:] else "",
            )  # fmt: skip
            del missing[before:]
        elif typed:
            found = f"{typed - len(missing) + before:,} of {typed:,} found"
            several = f", up to {most} in a row" if most > 1 else ""
            log.info("%s: %s%s, %s.", heading, kind.name, several, found)
        elif not most:
            log.warning("no value of %s was found, so its cells will be empty.", heading)
    for line in missing:
        log.warning("%s", line)
    if total:
        log.info(f"Found {total - lost - len(missing):,} of {total:,} values in their documents.")


def _place(document: Document) -> str:
    return f"{document.meta[ROW]} ({document.id})" if ROW in document.meta else document.name
