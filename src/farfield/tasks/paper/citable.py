"""A paper as a work that others cite, and as a node of the citation graph."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from farfield.core.document import Document
from farfield.pipeline.files import Extraction
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import Source
from farfield.tasks.paper.front import Values
from farfield.tasks.paper.parsing import paper_model
from farfield.tasks.references.items import unique_key
from farfield.tasks.references.library import merging
from farfield.tasks.references.pipeline import Items

_NAME_PARTS = ("given", "family", "suffix", "literal")


def as_item(paper: Values) -> Values:
    """Return a paper's header as a CSL-JSON item."""
    date = paper["date"] and {"date-parts": [list(map(int, paper["date"].split("-")))]}
    variables = {
        "type": "article-journal" if paper["journal"] else "document",
        "title": paper["title"],
        "author": [{x: each[x] for x in _NAME_PARTS if x in each} for each in paper["authors"]],
        "container-title": paper["journal"],
        "issued": date,
        "DOI": paper["doi"],
    }
    item = {name: value for name, value in variables.items() if value}
    return {"id": unique_key(item, Counter()), **item}


def with_paper_stages(load: Callable[[], Pipeline]) -> Pipeline:
    """Return a pipeline for references with the bundled stages for papers after its own."""
    references, paper = load(), paper_model()
    stages = [
        *references.stages,
        *(x for x in paper.stages if x.name not in references.stage_names),
    ]
    return replace(references, task=paper.task, stages=stages, export=paper.export)


@dataclass(frozen=True)
class Citations(Extraction):
    """Gives each file as a `merging.Paper`: its header, and its works with their sentences."""

    def results(self, source: Source) -> list[tuple[str, Any]]:
        [document] = self.pipeline.read(source)
        [analysis] = self.pipeline.run([document], self.how)
        paper = self.pipeline.exporter.result(analysis) if document.text else {}
        if not paper.get("references"):
            # It is a library's file, or else this says what it lacks.
            return [(source.name, merging.Paper(source.name, Items().result(analysis)))]
        # A bare list has no header, and of a scan only the pages with references were read.
        has_header = paper["title"] and (paper["authors"] or paper["doi"]) and paper["sections"]
        header = as_item(paper) if has_header and _begins(document) else None
        items = list(map(_with_sentences, paper["references"]))
        return [(source.name, merging.Paper(source.name, items, header))]


def _begins(document: Document) -> bool:
    """Whether it has one of its first two pages, if it has pages."""
    pages = document.layout.pages_of(0, len(document.text)) if document.layout else []
    return min(pages, default=1) <= 2


def _with_sentences(item: Values) -> Values:
    custom = dict(item["custom"])
    custom["sentences"] = [
        {"text": each["sentence"], "section": each["section"], "page": each["page"]}
        for each in custom.pop("contexts")
    ]
    return item | {"custom": custom}
