"""The résumé pipeline: wrapped cells are joined, and then the cascade tags the paragraphs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from farfield.core.document import Document
from farfield.core.excerpts import excerpt
from farfield.core.registry import component
from farfield.formats.markdown import as_meant
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.exports import Export, Results
from farfield.pipeline.parts import Part
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import READERS, Source
from farfield.pipeline.tagging import Tagging
from farfield.tagger.tagger import Tagger
from farfield.tasks.resume.export import json_resume
from farfield.tasks.resume.outline import Section, outline
from farfield.tasks.resume.page import (
    SET_OUT,
    body_end,
    cells_of,
    margins_of,
    page_of,
    with_context,
)
from farfield.tasks.resume.wrapping import paragraphs
from farfield.training.recipe import Recipe

_JUDGED = ("experience/entry/", "education/entry/", "contact/entry/name")


def resume_pipeline(wrapping: Tagger | Recipe, sections: Tagger | Recipe) -> Pipeline:
    stages = [
        Tagging("wrapping", wrapping, within=Cells()),
        # Without its finishing step, the cascade keeps the entries among the spans.
        Tagging("sections", sections, within=Paragraphs(), finished=False),
    ]
    return Pipeline("resume", stages, JsonResume(), reader="resume@1", main="sections")


@READERS("resume@1")
def read_resume(source: Source) -> list[Document]:
    """Pasted text may be Markdown."""
    return [page_of(as_meant(source.document()))]


@component("resume-cells@1")
@dataclass(frozen=True)
class Cells(Part):
    """A résumé's cells in reading order, before wrapped ones are joined."""

    @property
    def prefix(self) -> str:
        return "cell>"

    def cut(self, analysis: Analysis) -> list[Document]:
        page = analysis.source
        match page.meta.get(SET_OUT):
            case "cells":
                return [excerpt(page, [(0, body_end(page))])]
            case "paragraphs":
                return []
        return [cells_of(page)]


@component("resume-paragraphs@1")
@dataclass(frozen=True)
class Paragraphs(Part):
    """The same cells, with each paragraph's joined into one."""

    def cut(self, analysis: Analysis) -> list[Document]:
        joined, page = list(map(paragraphs, analysis.of(Cells()))), analysis.source
        return joined or [excerpt(page, [(0, body_end(page))])]

    def to_review(self, document: Document, run: Callable[[Document], Analysis]) -> Document:
        """Before they are joined, two cells that wrap side by side would have crossing spans."""
        [joined] = run(document).of(self)
        bare = Document(joined.text, (), document.id, layout=joined.layout)
        links = [(len(bare.text), link) for link in _links_in_margins(document)]
        page = with_context(bare, links, margins_of(document))
        return replace(page, meta={**document.meta, SET_OUT: "paragraphs"})


def _links_in_margins(page: Document) -> list[str]:
    return page.layout.links_in(body_end(page), len(page.text)) if page.layout else []


@component("json-resume@1")
@dataclass(frozen=True)
class JsonResume(Export):
    """JSON Resume. In a folder's results, `meta.file` names each one's file."""

    sample = "Ann Lee\nann@example.org\n\nExperience\nSurveyor, Deltaline Ltd, 2019 - 2021\n"

    @property
    def formats(self) -> Mapping[str, str]:
        return {"JSON Resume": ".json"}

    def result(self, analysis: Analysis) -> dict[str, Any]:
        [tagged], page = analysis.of(Paragraphs()), analysis.source
        sections = [Section("contact", "", [], [], _links_in_margins(page)), *outline(tagged)]
        resume = json_resume(sections, tagged.text, margins_of(page))
        resume["meta"] = {"confidence": _confidence(tagged), **resume.get("meta", {})}
        if page.layout and (scanned := page.layout.recognised()):
            resume["meta"]["recognised"] = scanned
        return resume

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str | bytes]:
        named = ((name, x | {"meta": {"file": name, **x["meta"]}}) for name, x in results)
        return super().write(results if alone else named, to, alone)


def _confidence(tagged: Document) -> float:
    """The mean over the main fields, where a résumé that lacks a name or entries counts a zero."""
    fields = [span for span in tagged.spans if span.label.startswith(_JUDGED)]
    kinds = {span.label.startswith("contact") for span in fields}
    return round(fmean([*(span.confidence or 0 for span in fields), *[0] * (2 - len(kinds))]), 2)
