"""The pipeline of references: its stages in order, how it reads, and its export."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from farfield.core.document import Document
from farfield.core.registry import component
from farfield.errors import NothingFoundError
from farfield.formats.files import log
from farfield.models.crf import Crf
from farfield.models.stacked.style import by_log_votes
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.exports import Export, Results
from farfield.pipeline.lessons import STYLES
from farfield.pipeline.linking import Linking
from farfield.pipeline.pipeline import Pipeline
from farfield.pipeline.sources import READERS, Source
from farfield.pipeline.stage import Again
from farfield.pipeline.tagging import Tagging
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.finding.numbering import gaps
from farfield.tasks.references.finding.pages import needed_pages
from farfield.tasks.references.finding.stage import BODY, Finding
from farfield.tasks.references.items import UNTYPED
from farfield.tasks.references.items.confidence import EVIDENCE
from farfield.tasks.references.items.item import Item
from farfield.tasks.references.items.stages import Confidence, NameParts
from farfield.tasks.references.items.types import TYPE_TEMPLATES
from farfield.tasks.references.library.readers import read_library
from farfield.tasks.references.lists import LIST, PARSED
from farfield.tasks.references.notes import works
from farfield.tasks.references.tokens import PIECES
from farfield.tasks.references.vocabulary import form
from farfield.tasks.references.writers import GRAPHS, WRITERS

# A page that a note gives for one of these is the place that it means, and not the work's extent.
_WHOLE_WORKS = ("book", "report", "thesis", "webpage", "document", "manuscript")
_RARE_TYPES = (
    *("article-magazine", "article-newspaper", "dataset", "software", "patent", "standard"),
    *("legal_case", "legislation", "manuscript", "speech", UNTYPED),
)
_GAP = 12
_LIBRARY = "farfield library"


def type_stage(models: tuple[Crf, ...] = (), style: float = 0.0) -> Classifying:
    """Return the classifier of types, in which references with the same fields vote."""
    return Classifying(
        "type",
        TYPE_TEMPLATES,
        PIECES,
        within=LIST,
        models=models,
        lexicons=models[0].encoder.lexicons if models else {},
        style=by_log_votes("fields-present@1", style),
        default=UNTYPED,
        rare=_RARE_TYPES,
    )


def assembled(
    fields: Tagger, names: Tagger, types: Classifying, links: Mapping[str, float]
) -> Pipeline:
    """Return the pipeline as it is bundled, which names the finder and the tagger of notes.

    Its confidence is not fitted yet. `links` are the weights of the ranker of citations.
    """
    stages = [
        Finding("finder", "finder", within=BODY),
        Tagging("fields", fields, within=LIST),
        NameParts("names", names, within=LIST),
        types,
        Confidence("confidence", np.zeros(len(EVIDENCE)), within=LIST),
        Tagging("notes", "notes", within=works.NOTES),
        Linking(works.CITATION, "note-citations@1", works.KINDS, links),
        Again("cited", ("fields", "names", "type", "confidence"), within=works.CITED),
    ]
    return Pipeline(
        "references", stages, Items(), reader="paper@1", main="fields", style="boundaries@1"
    )


@READERS("paper@1")
def read_paper(source: Source) -> list[Document]:
    """A library in BibTeX, RIS or CSL-JSON has no text to read, and only passes its items on."""
    if library := read_library(source.joined, source.name, source.encoding):
        return [Document("", id=source.name, meta={_LIBRARY: library})]
    return [source.document(needed_pages)]


@STYLES("boundaries@1")
def boundaries(tagger: Tagger, document: Document) -> list[str]:
    """A list's style: for each two fields, their labels and what is printed between them.

    Names add the shape of their first words, since styles differ in little else so plainly.
    """
    tagged, found = tagger.tag(document, local=True), []
    spans = [span for span in tagged.spans if "/" not in span.label]
    for before, after in pairwise(spans):
        gap = tagged.text[before.end : after.start]
        if "\n" not in gap:
            found.append(f"{before.label}{gap.replace(' ', '')[:_GAP]}{after.label}")
        if before.label == "author":
            words = before.text.replace(",", " , ").replace(".", " . ").split()
            found.append(" ".join(map(form, words[:3])))
    return found


@component("csl-items@1")
@dataclass(frozen=True)
class Items(Export):
    """CSL-JSON: the listed references, and then the works that only the notes cite."""

    sample = (
        "References\n[1] Okoro N, Tam L. Tolls and tides. J Transp Mem. 2016;31(2):512-27.\n"
        "[2] Tam L. Locks and weirs. Leeds: Aire Press; 2004.\n"
    )
    flags = {works.WITH_NOTES: "After a list, add the works that only the notes cite."}  # noqa: RUF012

    @property
    def formats(self) -> Mapping[str, str]:
        return {name: WRITERS[name].SUFFIXES[0] for name in WRITERS.names()}

    def result(self, analysis: Analysis) -> list[Item]:
        if _LIBRARY in analysis.source.meta:
            return list(analysis.source.meta[_LIBRARY])
        items = [item for each in analysis.of(LIST) for item in each.meta[PARSED]()]
        printed = (str(item.get("citation-number", "")) for item in items)
        if missing := gaps(int(number) for number in printed if number.isdecimal()):
            name = analysis.source.id or "the text"
            log.warning("%s: found no references numbered %s.", name, ", ".join(missing))
        if items and analysis.source.links:
            numbers = works.citing_notes(analysis)
            for at, row in enumerate(works.listed_rows(analysis)):
                if own := numbers.get(row.start):
                    items[at] = items[at] | {"custom": items[at]["custom"] | {"notes": list(own)}}
        keys = Counter(item["id"].partition("-")[0] for item in items)
        for each in analysis.of(works.CITED):
            items += [_as_cited(item, keys) for item in each.meta[PARSED]()]
        if not items and not analysis.given:
            in_notes = ", and its notes cite no work in full" if analysis.of(works.NOTES) else ""
            raise NothingFoundError(
                f"{analysis.source.id or 'the text'}: found no reference section, and nothing else "
                f"that looks like a list of references{in_notes}. If there is one, copy it into a "
                "text file of its own, under the heading References."
            )
        scanned = analysis.source.layout.recognised() if analysis.source.layout else []
        return [_as_recognised(x) if x["custom"].get("page") in scanned else x for x in items]

    def write(self, results: Results, to: str, alone: bool) -> Iterator[str]:
        """Several documents give one library."""
        from farfield.tasks.references.library.merging import merged

        if alone and to not in GRAPHS:
            return WRITERS[to].write(item for _, items in results for item in items)
        return WRITERS[to].write(merged(results))


def _as_recognised(item: Item) -> Item:
    return item | {"custom": item["custom"] | {"recognised": True}}


def _as_cited(parsed: Item, keys: Counter[str]) -> Item:
    item = {k: v for k, v in parsed.items() if k != "page" or parsed["type"] not in _WHOLE_WORKS}
    if edition := works.RAISED_EDITION.search(item["custom"]["source"]):
        item["edition"] = unicodedata.normalize("NFKC", edition[0])
    stem = item["id"].partition("-")[0]
    keys[stem] += 1
    item["id"] = stem if keys[stem] == 1 else f"{stem}-{keys[stem]}"
    return item
