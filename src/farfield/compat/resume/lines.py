"""A document's lines as plain values, which is how the models of version 0.1 were given them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.layout.measures import CHARACTER, lines_of


@dataclass(frozen=True, slots=True)
class Line:
    """Lengths are in points if it was printed, and in characters if it was typed."""

    text: str
    page: int = 0
    column: int = 0
    left: float = 0.0
    right: float = 0.0
    baseline: float = 0.0
    size: float = 0.0
    bold: bool = False
    margin: bool = False
    heading: bool = False
    continues: bool = False
    cell: tuple[int, int, int] | None = None
    links: tuple[str, ...] = ()


BLANK = Line("")


def lines_in(document: Document) -> Iterator[Line]:
    layout, last = document.layout, 0
    assert layout is not None
    for start, end in lines_of(document).places():
        row, text = layout.lines[layout.words_at(start)["line"]], document.text[start:end]
        bolds = layout.ranges("bold", start, end)
        line = Line(
            text,
            **{
                key: row[key].item()
                for key in ("page", "column", "left", "right", "baseline", "size")
            },
            bold=2 * sum(b - a for a, b in bolds) > len(text),
            margin=row["role"] in ("margin", "footnote"),
            heading=bool(row["heading"]),
            continues=bool(row["continues"]),
            cell=row[["table", "row", "cell"]].tolist() if row["table"] else None,
            links=tuple(layout.links_in(start, end)),
        )
        if layout.medium == "text":
            yield from [BLANK] * (document.text.count("\n", last, start) - 1)
            left = float(row["indent"]) / CHARACTER
            bold = any(first <= 2 * bool(row["depth"]) for first, _ in bolds[:1])
            line = replace(line, left=left, right=left + len(text), bold=bold)
        yield line
        last = end


def row_of(cells: Sequence[Line]) -> Line:
    """Return the cells of a table's row as one line."""
    links = tuple(link for cell in cells for link in cell.links)
    text = "\t".join(cell.text for cell in cells)
    return replace(cells[0], text=text, links=links) if cells else BLANK
