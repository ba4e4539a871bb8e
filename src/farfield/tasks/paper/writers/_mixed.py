"""What the formats share: a text in pieces, and XML whose running text is not indented."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element, tostring

Values = Mapping[str, Any]

# XML 1.0 cannot hold these characters, even escaped.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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


def append_text(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text


def serialised(root: Element, is_running: Callable[[Element], bool]) -> str:
    """Return a document. Inside the elements that `is_running` picks, no white space is added."""

    def indent(element: Element, gap: str) -> None:
        if len(element) and not is_running(element):
            element.text = gap + "  "
            for child in element:
                indent(child, gap + "  ")
                child.tail = gap + "  " * (child is not element[-1])

    indent(root, "\n")
    text = _ILLEGAL.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
