"""What the formats share: a text in pieces, and the names of the references."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

Values = Mapping[str, Any]


def pieces(
    text: Values, start: int = 0, end: int | None = None
) -> Iterator[tuple[str, Values | None]]:
    """Yield a stretch of a text in pieces, each with its citation if it is one."""
    string = text["text"]
    end = len(string) if end is None else end
    for citation in text["citations"]:
        if start <= citation["start"] < end:
            yield string[start : citation["start"]], None
            start = min(citation["end"], end)
            yield string[citation["start"] : start], citation
    yield string[start:end], None


def cells(text: Values) -> Iterator[list[tuple[int, int]]]:
    """Yield the offsets of the cells in each row of a table."""
    for row in re.finditer(".+", text["text"]):
        at, found = row.start(), []
        for cell in row[0].split("\t"):
            found.append((at, at + len(cell)))
            at += len(cell) + 1
        yield found


def ids_of(paper: Values) -> dict[str, str]:
    """Return the name in the file of each reference: b0, b1 and so on, as GROBID has it."""
    return {item["id"]: f"b{number}" for number, item in enumerate(paper["references"])}
