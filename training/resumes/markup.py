"""A résumé's source: text with its labels written into it, and the paragraphs that it makes.

The outermost label is a section. Inside it come `heading` or `entry`, then the kind of paragraph
(`item`, `subitem`, `subheading`), `aside` for what stands in an entry's side column, and fields.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

OPEN, NAMED, CLOSE = "\x01", "\x02", "\x03"
_MARK = re.compile(f"{OPEN}([^{NAMED}]*){NAMED}|{CLOSE}|\n|\t")
KINDS = ("heading", "subheading", "item", "subitem")
_STRUCTURE = (*KINDS, "entry", "aside", "sidebar")


@dataclass
class Paragraph:
    """`cells` stand apart on one line. Each is a list of (text, field)."""

    section: str
    part: int  # numbers the sections
    entry: int | None
    kind: str = "text"
    aside: bool = False
    sidebar: bool = False
    spaced: bool = False  # follows an empty line
    cells: list[list[tuple[str, str]]] = field(default_factory=lambda: [[]])

    @property
    def is_head(self) -> bool:
        return any(name for cell in self.cells for _, name in cell)


def marked(label: str, text: str) -> str:
    return f"{OPEN}{label}{NAMED}{text}{CLOSE}"


def with_first_cell(markup: str, cell: str) -> str:
    """An entry with this cell before its others. Anything else stays as it is."""
    opening = f"{OPEN}entry{NAMED}"
    return markup.replace(opening, f"{opening}{cell}\t", 1)


def in_capitals(markup: str) -> str:
    return re.sub(f"({OPEN}[^{NAMED}]*)|[^{OPEN}ß]+", lambda m: m[1] or m[0].upper(), markup)


def unmarked(markup: str, kept: tuple[str, ...] = KINDS) -> str:
    """Without fields and entries."""
    return re.sub(
        f"{OPEN}([^{NAMED}]*){NAMED}", lambda m: m[0] if m[1] in kept else f"{OPEN}{NAMED}", markup
    )


def paragraphs(markup: str) -> Iterator[Paragraph]:
    stack: list[str] = []
    at, part, entry, spaced, current = 0, 0, 0, False, None
    for mark in _MARK.finditer(markup + "\n"):
        text, at = markup[at : mark.start()], mark.end()
        if text:
            section, *inner = (name for name in stack if name and name != "sidebar")
            current = current or Paragraph(
                section,
                part,
                entry if "entry" in inner else None,
                next((name for name in inner if name in KINDS), "text"),
                "aside" in inner,
                "sidebar" in stack,
                spaced,
            )
            current.cells[-1].append((text, "".join(x for x in inner if x not in _STRUCTURE)))
        if mark[0] == "\n":
            if current:
                current.cells = [cell for cell in current.cells if cell]
                yield current
            spaced, current = current is None, None
        elif mark[0] == "\t":
            if current:
                current.cells.append([])
        elif mark[0] == CLOSE:
            stack.pop()
        else:
            part += stack in ([], ["sidebar"])
            entry += mark[1] == "entry"
            stack.append(mark[1])
