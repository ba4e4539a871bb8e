"""Where each line of the finder's document stands, whatever the document was made from.

A PDF or a DOCX carries its lines in `Document.source` or, once saved as JSON, in `meta["layout"]`.
Plain text has only its own indents, blank lines and form feeds.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.layout import Line

CHARACTER_WIDTH = 5.0  # in points, where nothing is measured; the size is then 10
_WIDE = re.compile("[^\0-\u2fff]")
_NUMBERS = ("page", "left", "right", "baseline", "indent", "size", "bold", "heading", "continues")
_RANGES = ("italics", "bolds", "superscripts")
_DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Line)}


@dataclass(frozen=True, eq=False)
class Layout:
    """One Line for each line of the document's text, blank ones too."""

    medium: str  # pdf, docx or text
    lines: Sequence[Line]

    def document(self, name: str | None = None) -> Document:
        return Document("\n".join(line.text for line in self.lines), id=name, source=self)

    def as_json(self) -> dict[str, Any]:
        keys = (*_NUMBERS, *_RANGES)
        lines = [
            {key: value for key in keys if (value := getattr(line, key)) != _DEFAULTS[key]}
            for line in self.lines
        ]
        return {"medium": self.medium, "lines": lines}


def layout_of(document: Document) -> Layout:
    if isinstance(document.source, Layout):
        return document.source
    texts = document.text.split("\n")
    if "layout" not in document.meta:
        return Layout("text", _typed_lines(texts))
    try:
        saved = document.meta["layout"]
        lines = [_saved_line(*pair) for pair in zip(texts, saved["lines"], strict=True)]
        return Layout({"pdf": "pdf", "docx": "docx"}[saved["medium"]], lines)
    except (KeyError, TypeError, ValueError) as error:
        raise FarfieldError(
            f'{document.name}: its "layout" does not describe the {len(texts)} lines of its text. '
            'Change only the labels of a saved document, or delete its "layout".'
        ) from error


def _saved_line(text: str, saved: dict[str, Any]) -> Line:
    values: dict[str, Any] = {
        key: type(_DEFAULTS[key])(saved[key]) for key in _NUMBERS if key in saved
    }
    for key in _RANGES:
        values[key] = tuple((int(start), int(end)) for start, end in dict(saved).get(key, ()))
    return Line(text, **values)


def _typed_lines(texts: Sequence[str]) -> list[Line]:
    lines, page, row = [], 1, 0
    for text in texts:
        if "\f" in text:
            page, row = page + 1, 0
        row += 1
        bare = text.lstrip()
        left = CHARACTER_WIDTH * len(text[: len(text) - len(bare)].replace("\f", "").expandtabs(4))
        # An ideograph takes the room of two letters.
        wide = 0 if bare.isascii() else len(_WIDE.findall(bare))
        right = left + CHARACTER_WIDTH * (len(bare.rstrip()) + wide)
        heading = bare.startswith("#") and bare.lstrip("#").startswith(" ")
        lines.append(Line(text, page, 0, left, right, 10.0 * row, size=10.0, heading=heading))
    return lines
