"""From a paper's file to its values; and its header, names or affiliations alone."""

from dataclasses import replace
from typing import Any

from farfield.constraints.reentry import Reentry
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.opening import File
from farfield.pipeline.analysis import How
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import Source
from farfield.pipeline.tagging import Tagging
from farfield.runtime.collector import not_collecting
from farfield.tasks.loading import Named, pipeline_for
from farfield.tasks.paper import front, header, lines, people
from farfield.tasks.paper.front import PLACES, Values

_HEADER_STAGES = ("finder", "zones", "header", "addresses", people.OWNER)


def parse_paper(
    path: File | None = None,
    *,
    text: str | None = None,
    model: Named = "paper",
    places: bool = False,
    encoding: str | None = None,
    format: str | None = None,
) -> dict[str, Any]:
    """Return a paper's header, its sections, and its citations linked to its references.

    Args:
        path: The file, such as a PDF or a DOCX: its path, its bytes, or an open file object.
        text: In place of `path`, the paper itself as plain text, Markdown, HTML or LaTeX.
        model: A model trained for the paper task, or its file.
        places: Add each text's sentences, and the boxes of all that has a place on a page.
        encoding: That of a text file, if it is not UTF-8 and has no BOM.
        format: "markdown", "html", "latex" or "text", say, if its name or its marks do not tell.

    >>> paper = ff.parse_paper("examples/paper.pdf")
    >>> paper["authors"][0]["family"], paper["sections"][0]["heading"]["text"]
    ('Okoro', 'Introduction')
    """
    source = Source.of_arguments(path, text, encoding, "paper").in_format(format)
    pipeline = paper_model(model)
    how = How(flags=frozenset([PLACES] if places else []), explained=False)
    with not_collecting():
        paper: Values = pipeline.exporter.result(pipeline.run(pipeline.read(source), how)[0])
    return paper


def paper_model(model: Named = "paper") -> Pipeline:
    return pipeline_for("paper", model)


def header_alone(pipeline: Pipeline) -> Pipeline:
    """Return the stages that the header needs. The result has no references and no levels."""
    return replace(pipeline, stages=[pipeline[name] for name in _HEADER_STAGES])


def of_pages(document: Document, first: int, last: int) -> Document:
    """Return what a document has on these pages, which keep their numbers. Both count from 1."""
    if (layout := document.layout) is None or not len(layout.pages):
        return document
    pages = layout.lines["page"][layout.words["line"]]
    if not len(words := layout.words[(first <= pages) & (pages <= last)]):
        count = len(layout.pages)
        raise FarfieldError(f"{document.id} has no text on the pages asked for. It has {count}.")
    start, end = int(words["start"][0]), int(words["end"][-1])
    return Document(document.text[start:end], id=document.id, layout=layout.between(start, end))


def from_page(pipeline: Pipeline, document: Document, first: int) -> Pipeline:
    """Return a pipeline that expects no header in a document whose first pages are left out."""
    zones = pipeline["zones"]
    has_pages = document.layout is not None and len(document.layout.pages) > 0
    if first < 2 or not has_pages or not isinstance(zones, Tagging):
        return pipeline
    factor = 1 if first == 2 else 0.001  # The first page may be a cover sheet.
    labels = lines.TITLE, lines.AUTHORS, lines.ABSTRACT
    tagger = replace(zones.model, constraints=tuple(Reentry(x, 0.1, first=factor) for x in labels))
    stages = [replace(zones, tagger=tagger) if x.name == zones.name else x for x in pipeline.stages]
    return replace(pipeline, stages=stages)


def parse_names(pipeline: Pipeline, text: str) -> list[Values]:
    """Return the authors of a bare string such as "N. Okoro1*, Lee Tam and Eva van Dam"."""
    tagged = _tagged(pipeline, "header", header.header_of_text(Document(text), lines.AUTHORS))
    return [front.author_of(tagged, person) for person in people.people_in(tagged)]


def parse_affiliations(pipeline: Pipeline, text: str) -> list[Values]:
    """Return the affiliations of a bare string, which may hold several."""
    tagged = _tagged(pipeline, "header", header.header_of_text(Document(text), lines.AFFILIATION))
    parts = (_tagged(pipeline, "addresses", each) for each in header.affiliations_in(tagged))
    return front.affiliations_of(tagged, parts)


def _tagged(pipeline: Pipeline, stage: str, excerpt: Document) -> Document:
    return pipeline[stage].apply([excerpt], [[]], How())[0]
