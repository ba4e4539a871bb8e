"""What only old résumé files need: version 0.1's views and text, and version 0.2's corrections."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from farfield.compat.resume import line_views, rewriting, word_views
from farfield.compat.resume.lines import lines_in
from farfield.core.document import Document
from farfield.core.layout import LINE, Layout
from farfield.features.tokenisers import TOKENISERS
from farfield.formats.markdown import as_meant
from farfield.pipeline.sources import READERS, Source
from farfield.tasks.resume.field_views import head_pieces
from farfield.tasks.resume.page import SET_OUT, with_context

__all__ = ["document_of_review", "line_views", "word_views"]


TOKENISERS.add("entry-pieces@1", partial(head_pieces, with_prose=False))


@READERS("resume-as-typed@1")
def read_as_typed(source: Source) -> list[Document]:
    page = rewriting.rewritten(list(lines_in(as_meant(source.document()))))
    return [replace(page, id=source.name, meta={SET_OUT: "paragraphs"})]


def document_of_review(text: str, context: dict[str, Any]) -> Document:
    """Return a résumé of a corrections file without a version. Its margins follow its text."""
    layout = _layout_of_cells(text, context["cells"]) if context["cells"] else None
    document = Document(text, meta={SET_OUT: "paragraphs"}, layout=layout)
    return with_context(document, context["links"], context["margins"])


def _layout_of_cells(text: str, cells: list[dict[str, Any]]) -> Layout:
    """Return the layout of a résumé in a corrections file of version 0.2, which lists its cells."""
    styles = {name: np.zeros(len(text), bool) for name in ("bold", "italic")}
    # A cell that was joined from several lines has a row for its first and one for its last.
    lines, starts = np.zeros((len(cells), 2), LINE), [0]
    for rows, cell in zip(lines, cells, strict=True):
        for key in ("left", "right", "page", "size", "depth"):
            rows[key] = cell[key]
        rows["baseline"], rows["heading"] = (cell["top"], cell["bottom"]), cell["level"]
        rows["role"] = "sidebar" if cell["sidebar"] else ""
        for name, flags in styles.items():
            for start, end in cell[f"{name}s"]:
                flags[starts[-1] + start : starts[-1] + end] = True
        starts.append(starts[-1] + len(cell["text"]) + 1)
    medium = "printed" if lines["page"].any() else "text"
    layout = replace(Layout.of_styles(medium, text, **styles), lines=lines.ravel())
    numbers = np.searchsorted(starts, layout.words["start"], "right") - 1
    layout.words["line"] = 2 * numbers + (np.diff(numbers, prepend=-1) == 0)
    layout.words["size"] = layout.lines["size"][layout.words["line"]]
    return layout
