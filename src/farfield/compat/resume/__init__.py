"""What only old résumé files need: version 0.1's views and text, and version 0.2's corrections."""

from dataclasses import replace
from typing import Any

from farfield.compat.resume import line_views, rewriting, word_views
from farfield.compat.resume.lines import lines_in
from farfield.core.document import Document
from farfield.formats.saved import layout_of_cells
from farfield.pipeline.pipeline import READERS
from farfield.pipeline.sources import Source
from farfield.tasks.resume.page import SET_OUT, with_context
from farfield.tasks.resume.stages import as_read

__all__ = ["document_of_review", "line_views", "word_views"]


@READERS("resume-as-typed@1")
def read_as_typed(source: Source) -> list[Document]:
    page = rewriting.rewritten(list(lines_in(as_read(source))))
    return [replace(page, id=source.name, meta={SET_OUT: "paragraphs"})]


def document_of_review(text: str, context: dict[str, Any]) -> Document:
    """Return a résumé of a corrections file without a version. Its margins follow its text."""
    layout = layout_of_cells(text, context["cells"]) if context["cells"] else None
    document = Document(text, meta={SET_OUT: "paragraphs"}, layout=layout)
    return with_context(document, context["links"], context["margins"])
