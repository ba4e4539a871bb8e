"""From a résumé's file or text to JSON Resume."""

import os
from dataclasses import replace
from statistics import fmean
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.markdown import as_meant
from farfield.formats.opening import Source, read_document, typed_document
from farfield.tagger.tagger import Tagger
from farfield.tasks.loading import load
from farfield.tasks.resume.export import json_resume
from farfield.tasks.resume.outline import outline
from farfield.tasks.resume.page import PAGES_BY_TOKENISER, Page, page_of

_JUDGED = ("experience/entry/", "education/entry/", "contact/entry/name")


def parse_resume(
    path: Source | None = None,
    *,
    text: str | None = None,
    model: Tagger | str | os.PathLike[str] = "resume",
    encoding: str | None = None,
) -> dict[str, Any]:
    """Parse a résumé in text, Markdown, PDF or DOCX, and return it as JSON Resume.

    `meta.confidence`, from 0 to 1, is the mean confidence of the name and of the fields of jobs and
    degrees. `meta.unparsed` keeps the text that fits no field.

    Args:
        path: The file: its path ("-" is standard input), its bytes, or an open file object.
        text: In place of `path`, the résumé itself as plain text or Markdown.
        model: A model trained for the resume task, or its file.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.

    >>> job = ff.parse_resume("examples/resume.md")["work"][0]
    >>> job["position"], job["name"], job["startDate"]
    ('Survey Technician', 'Deltaline Dredging', '2021-03')
    >>> ff.parse_resume(text="Ann Lee\\nann@example.org")["basics"]
    {'name': 'Ann Lee', 'email': 'ann@example.org'}
    """
    tagger = resume_tagger(model)
    page = read_page(path, tagger, text=text, encoding=encoding)
    # Without its finishing step, the tagger keeps the entries among the spans.
    return resume_of(replace(tagger, finish=None).tag(page.document), page)


def read_page(
    source: Source | None, tagger: Tagger, *, text: str | None = None, encoding: str | None = None
) -> Page:
    """Read a résumé's file, or else its text, as the page that this tagger expects."""
    if (source is None) == (text is None) or not isinstance(text, str | None):
        raise FarfieldError("give either a résumé's file, or the résumé as a string with text=.")
    if isinstance(source, str) and "\n" in source:
        raise FarfieldError("a string is taken as a path. Pass a résumé's own text as text=.")
    whole = typed_document(text or "") if source is None else read_document(source, None, encoding)
    return PAGES_BY_TOKENISER.get(tagger.tokeniser, page_of)(as_meant(whole))


def resume_of(tagged: Document, page: Page) -> dict[str, Any]:
    """Return the JSON Resume of a page's document, tagged with its entries among the spans."""
    resume = json_resume(list(outline(tagged, page)), page)
    return resume | {"meta": {"confidence": _confidence(tagged), **resume.get("meta", {})}}


def resume_tagger(model: Tagger | str | os.PathLike[str]) -> Tagger:
    """Load a model if need be, and check that it is one for résumés."""
    tagger = model if isinstance(model, Tagger) else load(model)
    if tagger.task != "resume":
        raise FarfieldError(
            f"this model was trained for the {tagger.task} task. Use one trained for resume."
        )
    return tagger


def _confidence(tagged: Document) -> float:
    """The mean over the main fields, where a résumé that lacks a name or entries counts a zero."""
    fields = [span for span in tagged.spans if span.label.startswith(_JUDGED)]
    kinds = {span.label.startswith("contact") for span in fields}
    return round(fmean([*(span.confidence or 0 for span in fields), *[0] * (2 - len(kinds))]), 2)
