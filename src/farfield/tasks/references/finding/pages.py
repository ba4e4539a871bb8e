"""Which of a PDF's scanned pages are needed for its references. OCR takes seconds for each."""

from itertools import pairwise

from farfield.core.document import Document
from farfield.formats.ocr import models
from farfield.layout.body import body_of
from farfield.pipeline.pipeline import as_pipeline
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.stage import BODY, Finding


def needed_pages(document: Document, unread: list[int]) -> list[int]:
    """Return the unread pages that touch a reference list. Without a list, all, from the last.

    A list without a heading may be only the end of one, so OCR goes on if it can.
    """
    from farfield.tasks.loading import load

    finder = as_pipeline(load("finder")).tagger
    body = Finding("finder", finder, within=BODY).segments(body_of(document))
    if body.layout is None or not body.spans:
        return unread[::-1]
    pages = body.layout.lines["page"][body.layout.words_at([x.start for x in body.spans])["line"]]
    found = list(zip(pages.tolist(), (span.label for span in body.spans), strict=True))
    listed = {page for page, label in found if label in labels.IN_LIST}
    headings = {page for page, label in found if label == labels.LIST_HEADING}
    # A blank page or a figure does not part a list from its continuation.
    filled = sorted({*pages.tolist(), *unread})
    # A page of the list is itself unread if some of its entries are a picture.
    pairs = [*pairwise(filled), *pairwise(reversed(filled)), *((page, page) for page in unread)]
    touching = {page for page, other in pairs if other in listed | headings}.intersection(unread)
    enough = listed and (headings or not models.is_installed())
    others = [] if enough else [page for page in reversed(unread) if page not in touching]
    return [*sorted(touching), *others]
